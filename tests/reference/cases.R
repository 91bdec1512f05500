# Helpers that turn fits from R's `ordinal` package into plain records.
suppressMessages({library(ordinal); library(jsonlite)})

estimates <- function(values, se) lapply(
  setNames(seq_along(values), names(values)),
  function(i) list(estimate = unname(values[i]), se = unname(se[i])))

# Files under check/ belong to others and are not in the repository.
locate <- function(path) sub("^check", Sys.getenv("ORDVIZ_CHECK_DATA"), path)

# Text columns become factors in alphabetical order, as formulaic orders them.
load_table <- function(path, response, order) {
  data <- read.csv(locate(path), stringsAsFactors = TRUE, check.names = FALSE)
  data[[response]] <- factor(data[[response]], levels = order, ordered = TRUE)
  data
}

regression <- function(name, path, formula, order, link, scale = NULL, counts = NULL, at = NULL) {
  response <- all.vars(as.formula(formula))[1]
  data <- load_table(path, response, order)
  arguments <- list(as.formula(formula), data = data, link = link,
                    control = clm.control(gradTol = 1e-8, maxIter = 500))
  if (!is.null(scale)) arguments$scale <- as.formula(paste("~", scale))
  if (!is.null(counts)) arguments$weights <- data[[counts]]
  model <- do.call(clm, arguments)
  stopifnot(model$maxGradient < 1e-4)
  se <- sqrt(diag(vcov(model)))
  part <- rep(c("alpha", "beta", "zeta"), lengths(list(model$alpha, model$beta, model$zeta)))
  record <- list(name = name, data = path, formula = formula, order = order, link = link,
                 scale = scale, counts = counts, loglik = as.numeric(logLik(model)),
                 thresholds = estimates(model$alpha, se[part == "alpha"]),
                 coefficients = estimates(model$beta, se[part == "beta"]))
  if (!is.null(scale)) record$scale_coefficients <- estimates(model$zeta, se[part == "zeta"])
  if (!is.null(at)) record$predict <- list(at = at, probabilities = unname(predict(model, at)$fit))
  Filter(Negate(is.null), record)
}

# Probit with a mean and an SD for each group, rescaled so that the top two thresholds are 1 and 2.
groups <- function(name, path, table, ...) {
  long <- data.frame(group = factor(rownames(table), rownames(table))[row(table)],
                     y = ordered(c(col(table))), n = c(table))
  model <- clm(y ~ group, scale = ~group, weights = n, data = long[long$n > 0, ], link = "probit",
               control = clm.control(gradTol = 1e-8, maxIter = 500))
  stopifnot(model$maxGradient < 1e-4)
  top <- unname(tail(model$alpha, 2))
  place <- function(x) unname(1 + (x - top[1]) / diff(top))
  list(name = name, data = path, ..., loglik = as.numeric(logLik(model)),
       thresholds = place(model$alpha),
       means = as.list(setNames(place(c(0, model$beta)), rownames(table))),
       sds = as.list(setNames(exp(c(0, model$zeta)) / diff(top), rownames(table))))
}

long_groups <- function(name, path, response, group, order) {
  data <- load_table(path, response, order)
  people <- if ("n" %in% names(data)) data$n else rep(1, nrow(data))
  table <- unclass(xtabs(people ~ data[[group]] + data[[response]]))
  groups(name, path, table, response = response, group = group, order = order, counts = "n")
}

save_records <- function(records, path) write_json(
  records, path, auto_unbox = TRUE, digits = I(10), pretty = TRUE)
