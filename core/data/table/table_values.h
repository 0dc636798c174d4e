#pragma once

// Encodes the cells of a CSV data set as the numbers that a model trains on.

#include "core/data/formats/array.h"
#include "core/data/table/table_rows.h"
#include "core/data/table/table_spec.h"

namespace paceline {

/// A table's inputs take four bytes each in every rank's memory, so their total is limited.
constexpr size_t maxInputBytes = size_t{4} << 30U;

/// The samples of one table file as numbers: a float32 matrix of inputs, with text one-hot encoded, and the labels.
class TableValues {
public:
    /// `fileColumns` says where this file has each of the encoding's columns. Throws a Failure that names the file and
    /// the row of a cell that can't be encoded.
    TableValues(const TableRows& rows, const TableEncoding& encoding, const std::vector<size_t>& fileColumns);

    /// Sets each column's `fill` to its median over the samples that `isTrained` marks, or to 0 if those have no value.
    void computeFills(std::vector<TableColumn>& columns, const std::vector<bool>& isTrained) const;
    /// Replaces missing numbers by their column's `fill`, and moves the values out of this object.
    Samples takeSamples(const std::vector<TableColumn>& columns);

    /// For each column, the number of samples that have no value in it.
    [[nodiscard]] const std::vector<int64_t>& missingCounts() const { return missingCounts_; }
    /// For each column, the number of samples whose text is none of its categories.
    [[nodiscard]] const std::vector<int64_t>& unknownCounts() const { return unknownCounts_; }

private:
    void fillMissingNumbers(const std::vector<TableColumn>& columns);

    const TableRows& rows_;
    size_t width_;              ///< The number of inputs in a sample.
    std::vector<float> inputs_; ///< It is row-major, and has NaN for a missing number.
    std::vector<double> labels_;
    std::vector<int64_t> missingCounts_;
    std::vector<int64_t> unknownCounts_;
};

} // namespace paceline
