#include "report.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "parser/names.hpp"
#include "streaming.hpp"

namespace bench {
namespace {

constexpr std::array outcome_names = {"unchecked", "passed", "refused", "FAILED"};
constexpr const char* erase_line = "\r\033[K";

const char* outcome_name(const Result& result) {
  return outcome_names[static_cast<size_t>(result.outcome)];
}

std::string algorithm_name(const Problem& problem) {
  return problem.pass == Pass::reorder ? "-" : name_of(algorithm_names, problem.algorithm);
}

std::string figure(double value, int decimals = 2) {
  return std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, decimals);
}

std::string csv_number(double value) {
  return std::isnan(value) ? "" : fmt::format("{:.6g}", value);
}

// The apostrophe keeps a spreadsheet from taking the text for a formula.
std::string csv_text(const std::string& text) {
  std::string field = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

class GeometricMean {
 public:
  void add(double value) {
    if (std::isnan(value)) return;
    log_sum_ += std::log(value);
    ++count_;
  }

  double value() const { return count_ == 0 ? NAN : std::exp(log_sum_ / count_); }

 private:
  double log_sum_ = 0;
  int count_ = 0;
};

struct Summary {
  void add(const Problem& problem, const Result& result) {
    ++count;
    share.add(result.share());
    other_share.add(result.other_share());
    ratio.add(result.ratio());
    if (result.other_kernel.starts_with("jit")) ratio_to_jit.add(result.ratio());
    if (result.other_kernel.starts_with("ref")) ratio_to_reference.add(result.ratio());
    if (std::isnan(result.ratio()) || result.ratio() >= worst_ratio) return;
    worst_ratio = result.ratio();
    worst = fmt::format("{} mb{}", label_of(problem), problem.shape.batch);
  }

  void print(const std::string& kind, size_t width) const {
    fmt::print("{:{}} {:5} {:>7} {:>7} {:>7} {:>6} {:>8} {:>7} {}\n", kind, width, count,
               figure(ratio.value()), figure(ratio_to_jit.value()),
               figure(ratio_to_reference.value()), figure(share.value(), 3),
               figure(other_share.value(), 3), figure(worst_ratio), worst);
  }

  int count = 0;
  GeometricMean share, other_share, ratio, ratio_to_jit, ratio_to_reference;
  double worst_ratio = NAN;
  std::string worst;
};

}  // namespace

Report::Report(const std::vector<Problem>& problems, const RunOptions& options,
               const std::string& csv_path)
    : options_(options), total_(problems.size()), csv_(nullptr, &std::fclose) {
  for (const Problem& problem : problems) {
    kind_width_ = std::max(kind_width_, kind_of(problem).size());
    label_width_ = std::max(label_width_, label_of(problem).size());
  }
  if (csv_path.empty()) return;
  csv_.reset(std::fopen(csv_path.c_str(), "w"));
  if (!csv_) throw fmt::system_error(errno, "cannot write {}", csv_path);
  fmt::print(csv_.get(),
             "kind,name,alg,mb,threads,result,kernel,vs_kernel,time_us,vs_time_us,limit_us,ratio,"
             "share,vs_share,problem\n");
}

void Report::print_header(const Library& library, const Library* other) const {
  fmt::print("lib: {}\n", library.description());
  if (other != nullptr) fmt::print("vs:  {}\n", other->description());
  fmt::print("threads: {}\n", options_.threads);
  if (options_.time_execution) fmt::print("limit: {}-bit vectors\n", streaming_vector_bits());
  fmt::print("\n{:{}} {:{}} {:6} {:>3} {:9} ", "kind", kind_width_, "problem", label_width_, "alg",
             "mb", "result");
  if (options_.is_timed()) {
    fmt::print("{:>10} {:>11} {:>7} {:>6} {:>8} ", "time us", "vs time us", "ratio", "share",
               "vs share");
  }
  fmt::print("kernel{}\n", options_.is_timed() && other != nullptr ? " / vs kernel" : "");
}

void Report::show_progress(const Problem& problem) const {
  std::fflush(stdout);
  if (isatty(STDERR_FILENO) == 0) return;
  fmt::print(stderr, "[{}/{}] {:.24} {:.36}", rows_.size() + 1, total_, kind_of(problem),
             label_of(problem));
}

void Report::add(const Problem& problem, const Result& result) {
  if (isatty(STDERR_FILENO) != 0) std::fputs(erase_line, stderr);
  rows_.emplace_back(&problem, result);
  print_row(problem, result);
  if (csv_) write_csv_row(problem, result);
}

void Report::print_row(const Problem& problem, const Result& result) const {
  fmt::print("{:{}} {:{}} {:6} {:3} {:9} ", kind_of(problem), kind_width_, label_of(problem),
             label_width_, algorithm_name(problem), problem.shape.batch, outcome_name(result));
  if (options_.is_timed()) {
    fmt::print("{:>10} {:>11} {:>7} {:>6} {:>8} ", figure(result.time * 1e6),
               figure(result.other_time * 1e6), figure(result.ratio()), figure(result.share(), 3),
               figure(result.other_share(), 3));
  }
  fmt::print("{}{}{}\n", result.kernel, result.other_kernel.empty() ? "" : " / ",
             result.other_kernel);
  if (!result.reason.empty()) fmt::print("    {}\n    {}\n", result.reason, to_string(problem));
}

void Report::write_csv_row(const Problem& problem, const Result& result) const {
  fmt::print(csv_.get(), "{},{},{},{},{},{},{},{}", csv_text(kind_of(problem)),
             csv_text(label_of(problem)), algorithm_name(problem), problem.shape.batch,
             options_.threads, outcome_name(result), csv_text(result.kernel),
             csv_text(result.other_kernel));
  for (const double value : {result.time * 1e6, result.other_time * 1e6, result.limit * 1e6,
                             result.ratio(), result.share(), result.other_share()}) {
    fmt::print(csv_.get(), ",{}", csv_number(value));
  }
  fmt::print(csv_.get(), ",{}\n", csv_text(to_string(problem)));
  if (std::fflush(csv_.get()) != 0) throw fmt::system_error(errno, "cannot write the CSV file");
}

void Report::print_summary() const {
  std::map<std::string, Summary> by_kind;
  Summary overall;
  for (const auto& [problem, result] : rows_) {
    if (std::isnan(result.time)) continue;
    by_kind[kind_of(*problem)].add(*problem, result);
    overall.add(*problem, result);
  }
  if (overall.count > 0) {
    fmt::print("\nGeometric means. A ratio above 1 means that lib is faster.\n");
    fmt::print("{:{}} {:>5} {:>7} {:>7} {:>7} {:>6} {:>8} {:>7}\n", "kind", kind_width_, "count",
               "ratio", "to jit", "to ref", "share", "vs share", "worst");
    for (const auto& [kind, summary] : by_kind) summary.print(kind, kind_width_);
    overall.print("overall", kind_width_);
  }
  fmt::print("\n{} problems: {} passed, {} unchecked, {} refused, {} failed\n", rows_.size(),
             count(Outcome::passed), count(Outcome::unchecked), count(Outcome::refused),
             count(Outcome::failed));
}

size_t Report::count(Outcome outcome) const {
  return std::ranges::count_if(rows_,
                               [&](const auto& row) { return row.second.outcome == outcome; });
}

}  // namespace bench
