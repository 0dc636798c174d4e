#pragma once

#include "core/data/table/csv_file.h"

#include <cstdint>
#include <functional>

namespace paceline {

/// The rows of a table's file that are samples: those with a label, and with a value beside it.
class TableRows {
public:
    TableRows(const CsvFile& file, size_t label);

    [[nodiscard]] const CsvFile& file() const { return file_; }
    [[nodiscard]] size_t label() const { return label_; }
    /// Each sample's line in the file.
    [[nodiscard]] const std::vector<int64_t>& lines() const { return lines_; }
    /// Those of the other rows.
    [[nodiscard]] const std::vector<int64_t>& skippedLines() const { return skippedLines_; }

    /// `use` also gets the sample's number.
    void eachSample(const std::function<void(const CsvRow&, size_t)>& use) const;
    /// Sorted. Empty if the labels are numbers. Throws a Failure for two that are all but the same.
    [[nodiscard]] std::vector<std::string> classes(int64_t readerVersion) const;

private:
    [[nodiscard]] bool isSample(const CsvRow& row) const;

    const CsvFile& file_;
    size_t label_;
    bool labelsAreNumbers_ = true;
    std::vector<int64_t> lines_;
    std::vector<int64_t> skippedLines_;
    CsvRow last_;
};

} // namespace paceline
