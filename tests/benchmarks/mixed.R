# The R side of mixed.py. Laplace's approximation is clmm's default, and its fastest.
source("timing.R")

repeated <- function(name, answer, ids) {
  data <- read(name, answer)
  data[ids] <- lapply(data[ids], factor)
  data
}
fit <- function(formula, data) function() vcov(clmm(formula, data = data, link = "probit"))
cpu <- function() sum(proc.time()[1:2])

trial <- repeated("arthritis", "score", "patient")
report("patient", fit(score ~ treatment + month + baseline + (1 | patient), trial), cpu)

lectures <- repeated("lectures", "rating", c("lecturer", "student"))
report("lecturer", fit(rating ~ service + (1 | lecturer), lectures), cpu)
report("crossed", fit(rating ~ service + (1 | lecturer) + (1 | student), lectures), cpu)
