"""What every view stands on: controls, the canvas, the notebook and exports."""
