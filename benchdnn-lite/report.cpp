#include "report.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <span>

#include "output.hpp"
#include "streaming.hpp"

namespace bench {
namespace {

constexpr std::array outcome_names = {"unchecked", "passed", "skipped", "FAILED"};
// A longer name pushes its own row aside, and not the whole table.
constexpr size_t max_column_width = 80;
constexpr const char* erase_line = "\r\033[K";

const char* outcome_name(const Result& result) {
  return outcome_names[static_cast<size_t>(result.outcome)];
}

// "vs", "vs2" and so on.
std::string numbered(const char* name, size_t rival) {
  return rival == 0 ? name : name + std::to_string(rival + 1);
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

// A first word keeps it from being a formula. Unlike an apostrophe, a shell passes that on.
std::string problem_cell(const Problem& problem) {
  return csv_text("pool --reset " + to_string(problem));
}

}  // namespace

Report::Report(const std::vector<Problem>& problems, const Libraries& libraries,
               const RunOptions& options, const std::string& csv_path)
    : libraries_(libraries),
      options_(options),
      total_(problems.size()),
      csv_(nullptr, &std::fclose) {
  for (const Problem& problem : problems) {
    if (problem.foreign) continue;
    kind_width_ = std::max(kind_width_, kind_of(problem).size());
    label_width_ = std::clamp(label_of(problem).size(), label_width_, max_column_width);
  }
  if (csv_path.empty()) return;
  csv_.reset(std::fopen(csv_path.c_str(), "w"));
  if (!csv_) throw fmt::system_error(errno, "cannot write {}", csv_path);
  write_csv_header();
}

void Report::print_header() const {
  fmt::print("lib: {}\n", libraries_[0].description());
  for (size_t index = 1; index < libraries_.size(); ++index) {
    fmt::print("{:4} {}\n", numbered("vs", index - 1) + ":", libraries_[index].description());
  }
  fmt::print("threads: {}\n", options_.threads);
  if (options_.time_execution) fmt::print("limit: {}-bit vectors\n", streaming_vector_bits());
  fmt::print("\n{:{}} {:{}} {:6} {:>3} {:9} ", "kind", kind_width_, "problem", label_width_, "alg",
             "mb", "result");
  if (options_.is_timed()) {
    fmt::print("{:>10} {:>11} {:>7} {:>6} {:>8} ", "time us", "vs time us", "ratio", "share",
               "vs share");
    for (size_t rival = 1; rival < rival_count(libraries_); ++rival) {
      fmt::print("{:>11} {:>7} ", numbered("vs", rival) + " time us", numbered("ratio", rival));
    }
  }
  fmt::print("kernel");
  for (size_t index = 1; index < libraries_.size(); ++index) {
    fmt::print(" / {} kernel", numbered("vs", index - 1));
  }
  fmt::print("\n");
}

void Report::show_progress(const Problem& problem) const {
  flush_output();
  if (isatty(STDERR_FILENO) == 0) return;
  fmt::print(stderr, "[{}/{}] {:.24} {:.36}", rows_.size() + 1, total_, kind_of(problem),
             label_of(problem));
}

void Report::add(const Problem& problem, const Result& result) {
  if (isatty(STDERR_FILENO) != 0) std::fputs(erase_line, stderr);
  rows_.push_back({&problem, result});
  print_row(problem, result);
  if (csv_) write_csv_row(problem, result);
}

void Report::print_row(const Problem& problem, const Result& result) const {
  if (problem.foreign) {
    fmt::print("{:{}} {:{}} {:10} {:9} {}\n", kind_of(problem), kind_width_, label_of(problem),
               label_width_, "", outcome_name(result), result.reason);
    return;
  }
  fmt::print("{:{}} {:{}} {:6} {:3} {:9} ", kind_of(problem), kind_width_, label_of(problem),
             label_width_, algorithm_of(problem), problem.shape.batch, outcome_name(result));
  if (options_.is_timed()) {
    const Rival& first = result.rivals[0];
    fmt::print("{:>10} {:>11} {:>7} {:>6} {:>8} ", figure(result.time * 1e6),
               figure(first.time * 1e6), figure(result.ratio(first)), figure(result.share(), 3),
               figure(result.share(first), 3));
    for (const Rival& rival : std::span(result.rivals).subspan(1)) {
      fmt::print("{:>11} {:>7} ", figure(rival.time * 1e6), figure(result.ratio(rival)));
    }
  }
  fmt::print("{}", result.kernel);
  for (const Rival& rival : result.rivals) {
    if (!rival.kernel.empty()) fmt::print(" / {}", rival.kernel);
  }
  fmt::print("\n");
  if (!result.reason.empty()) fmt::print("    {}\n    {}\n", result.reason, to_string(problem));
}

void Report::write_csv_header() const {
  fmt::print(csv_.get(),
             "kind,name,alg,mb,threads,result,kernel,vs_kernel,time_us,vs_time_us,limit_us,ratio,"
             "share,vs_share,problem,descriptor,type,layout,pass");
  for (size_t rival = 1; rival < rival_count(libraries_); ++rival) {
    fmt::print(csv_.get(), ",vs{0}_kernel,vs{0}_time_us,ratio{0},vs{0}_share", rival + 1);
  }
  fmt::print(csv_.get(), ",calls,reason\n");
}

void Report::write_csv_row(const Problem& problem, const Result& result) const {
  const Rival& first = result.rivals[0];
  fmt::print(csv_.get(), "{},{},{},{},{},{},{},{}", csv_text(kind_of(problem)),
             csv_text(label_of(problem)), algorithm_of(problem), problem.shape.batch,
             options_.threads, outcome_name(result), csv_text(result.kernel),
             csv_text(first.kernel));
  for (const double value : {result.time * 1e6, first.time * 1e6, result.limit * 1e6,
                             result.ratio(first), result.share(), result.share(first)}) {
    fmt::print(csv_.get(), ",{}", csv_number(value));
  }
  fmt::print(csv_.get(), ",{},{},{},{},{}", problem_cell(problem), csv_text(descriptor_of(problem)),
             type_of(problem), layout_of(problem), pass_of(problem));
  for (const Rival& rival : std::span(result.rivals).subspan(1)) {
    fmt::print(csv_.get(), ",{},{},{},{}", csv_text(rival.kernel), csv_number(rival.time * 1e6),
               csv_number(result.ratio(rival)), csv_number(result.share(rival)));
  }
  fmt::print(csv_.get(), ",{},{}\n",
             problem.usage.calls == 0 ? "" : std::to_string(problem.usage.calls),
             csv_text(result.reason));
  if (std::fflush(csv_.get()) != 0) throw fmt::system_error(errno, "cannot write the CSV file");
}

void Report::print_summary() const {
  for (size_t rival = 0; rival < rival_count(libraries_); ++rival) {
    const std::string name =
        rival + 1 < libraries_.size() ? libraries_[rival + 1].description() : "";
    print_means(rows_, rival, name, kind_width_);
    print_slowest(rows_, rival);
    if (options_.time_execution) print_replay(rows_, rival, name);
  }
  print_skipped(rows_);
  fmt::print("\n{} problems: {} passed, {} unchecked, {} skipped, {} failed\n", rows_.size(),
             count(Outcome::passed), count(Outcome::unchecked), count(Outcome::skipped),
             count(Outcome::failed));
}

size_t Report::count(Outcome outcome) const {
  return std::ranges::count_if(rows_,
                               [&](const auto& row) { return row.result.outcome == outcome; });
}

}  // namespace bench
