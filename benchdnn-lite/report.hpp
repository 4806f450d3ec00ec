#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "run.hpp"
#include "summary.hpp"

namespace bench {

// Prints results as they come, writes them as CSV, and sums them up.
class Report {
 public:
  // An empty path means no CSV.
  Report(const std::vector<Problem>& problems, const Libraries& libraries,
         const RunOptions& options, const std::string& csv_path);

  void print_header() const;
  // On a terminal only.
  void show_progress(const Problem& problem) const;
  void add(const Problem& problem, const Result& result);
  void print_summary() const;

  size_t count(Outcome outcome) const;

 private:
  void print_row(const Problem& problem, const Result& result) const;
  void write_csv_header() const;
  void write_csv_row(const Problem& problem, const Result& result) const;

  const Libraries& libraries_;
  RunOptions options_;
  size_t total_;
  size_t kind_width_ = 8;
  size_t label_width_ = 8;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> csv_;
  std::vector<Row> rows_;
};

}  // namespace bench
