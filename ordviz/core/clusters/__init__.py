"""The sums behind errors for clustered and stratified samples."""
