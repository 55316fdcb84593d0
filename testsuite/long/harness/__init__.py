"""What every long check shares: cases, builds and the parallel runner."""
