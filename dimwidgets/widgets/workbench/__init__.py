"""What `explore` puts round an explorer."""
