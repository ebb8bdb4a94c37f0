"""What every floor needs: array types, the one error, progress, kernels, threads and plurals."""
