#pragma once

#include "core/data/table/csv_file.h"

#include <cstdint>
#include <functional>

namespace paceline {

/// The rows of a table's file that are samples. A row is a sample if it has a label, and at least one other value.
class TableRows {
public:
    /// `file` must outlive this object. Throws a Failure for a malformed row, or for a last row that holds totals.
    TableRows(const CsvFile& file, size_t labelColumn);

    [[nodiscard]] const CsvFile& file() const { return file_; }
    [[nodiscard]] size_t labelColumn() const { return labelColumn_; }
    /// Each sample's line in the file.
    [[nodiscard]] const std::vector<int64_t>& sampleLines() const { return sampleLines_; }
    /// The lines of the rows that are not samples.
    [[nodiscard]] const std::vector<int64_t>& skippedLines() const { return skippedLines_; }

    /// `visit` gets each sample's row, and its index from 0.
    void forEachSample(const std::function<void(const CsvRow&, size_t)>& visit) const;

    /// Throws a Failure if a name or a value in the `inputColumns` or in the label's column isn't valid UTF-8.
    void requireUtf8(std::vector<size_t> inputColumns) const;

    /// The different labels in sorted order, or nothing if the labels are numbers. Two labels that are almost the same
    /// are more likely a typing mistake, or a file that was cut short, than two classes, so they throw a Failure.
    [[nodiscard]] std::vector<std::string> findClasses(int64_t readerVersion) const;

private:
    [[nodiscard]] bool areMostLabelsNumbers() const;
    [[nodiscard]] bool isSample(const CsvRow& row) const;

    const CsvFile& file_;
    size_t labelColumn_;
    bool labelsAreNumbers_ = true;
    std::vector<int64_t> sampleLines_;
    std::vector<int64_t> skippedLines_;
    CsvRow lastSample_;
};

} // namespace paceline
