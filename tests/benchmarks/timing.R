# Reads the folder of CSV files that a benchmark passes, and prints "name seconds" lines.
suppressMessages({library(ordinal); library(rms); library(sandwich); library(survey)})
folder <- commandArgs(trailingOnly = TRUE)[1]

read <- function(name, answer = "y") {
  data <- read.csv(file.path(folder, paste0(name, ".csv")), stringsAsFactors = TRUE)
  data[[answer]] <- ordered(data[[answer]])
  data
}

# The median of the runs that fit in two seconds, after one to warm up unless that is slow itself.
report <- function(name, work, clock = function() as.numeric(Sys.time())) {
  once <- function() {
    start <- clock()
    work()
    clock() - start
  }
  first <- once()
  times <- if (first > 5) first else replicate(min(50, max(3, 2 %/% first)), once())
  cat(name, median(times), "\n")
}
