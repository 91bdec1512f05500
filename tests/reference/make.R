# Writes regression.json and groups.json. Run from the repository's root, with
# ORDVIZ_CHECK_DATA set to the folder of third-party surveys: Rscript tests/reference/make.R
source("tests/reference/cases.R")

wine <- "ordviz/data/bundled/wine.csv"
cells <- expand.grid(temp = c("cold", "warm"), contact = c("no", "yes"))
happy <- c("not too happy", "pretty happy", "very happy")
health <- c("poor", "fair", "good", "excellent")
people <- data.frame(age = c(20, 50, 85), sex = "female", degree = "bachelor")

save_records(c(
  lapply(c("probit", "logit", "loglog", "cloglog"), function(link)
    regression(paste("wine", link), wine, "rating ~ temp + contact", 1:5, link, at = cells)),
  list(
    regression("wine interaction", wine, "rating ~ temp * contact", 1:5, "logit", at = cells),
    regression("wine scale", wine, "rating ~ temp + contact", 1:5, "logit", "temp", at = cells),
    regression("housing", "ordviz/data/bundled/housing.csv", "satisfaction ~ influence + type + contact",
               c("Low", "Medium", "High"), "logit", counts = "n"),
    regression("health", "ordviz/data/bundled/health.csv", "health ~ age + sex + degree", health, "probit",
               counts = "n", at = people),
    regression("health scale", "ordviz/data/bundled/health.csv", "health ~ age + sex + degree", health,
               "probit", "age + sex", counts = "n", at = people),
    regression("happiness scale", "ordviz/data/bundled/happiness.csv", "happy ~ marital + sex + degree",
               happy, "probit", "marital", counts = "n"),
    regression("warm", "check/ordwarm2.csv", "warm ~ yr89 + male + white + age + ed + prst",
               1:4, "logit"),
    regression("warm scale", "check/ordwarm2.csv",
               "warm ~ yr89 + male + white + age + ed + prst", 1:4, "logit", "yr89 + male"))),
  "tests/reference/regression.json")

wide <- function(path, ...) as.matrix(read.csv(locate(path), ...))
save_records(list(
  long_groups("immigration", "ordviz/data/bundled/immigration.csv", "policy", "country",
              c("prohibit", "strict limits", "if jobs are available", "let anyone come")),
  long_groups("happiness by marital status", "ordviz/data/bundled/happiness.csv", "happy", "marital", happy),
  long_groups("lectures by department", "ordviz/data/bundled/lectures.csv.gz", "rating", "department", 1:5),
  groups("world happiness", "check/wvs5_happiness.csv",
         wide("check/wvs5_happiness.csv", row.names = 1))),
  "tests/reference/groups.json")
