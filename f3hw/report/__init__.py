"""What people read: the summary, HTML pages and plots."""
