"""The Ships panel."""
