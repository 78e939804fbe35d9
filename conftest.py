import os

# Whether a progress bar appears depends on the clock, and nbval would compare it.
os.environ["TQDM_DISABLE"] = "1"
