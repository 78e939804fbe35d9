"""The estimators, one file a method, and the stages that they share."""
