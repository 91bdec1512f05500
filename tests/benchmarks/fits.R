# The R side of fits.py.
source("timing.R")
suppressMessages(library(rms))

counts <- read("counts")
rows <- read("rows")
long <- read("long")
wine <- read("wine")
ten <- reformulate(paste0("x", 0:9), "y")

report("clm_counts", function() clm(y ~ g, scale = ~g, weights = n, data = counts, link = "probit"))
report("clm_rows", function() clm(y ~ g, scale = ~g, data = rows, link = "probit"))
for (link in c("probit", "logit")) {
  family <- if (link == "logit") "logistic" else link
  report(paste0("clm_", link), function() clm(ten, data = long, link = link))
  report(paste0("orm_", link), function() orm(ten, data = long, family = family))
  report(paste0("clm_scale_", link), function() clm(ten, scale = ~ x0 + x1, data = long, link = link))
}
report("clm_wine", function() clm(y ~ temp + contact, data = wine))

lectures <- read("lectures")
report("clm_clustered", function() {
  model <- clm(y ~ service, data = lectures, link = "probit")
  vcovCL(model, cluster = lectures[c("lecturer", "student")], type = "HC0")
})
if (file.exists(file.path(folder, "nhanes.csv"))) {
  nhanes <- read("nhanes")
  report("svyolr", function() {
    svyolr(y ~ race + sex, svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE, data = nhanes))
  })
}
