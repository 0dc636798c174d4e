#pragma once

#include "core/data/formats/array.h"
#include "core/data/table/table_rows.h"
#include "core/data/table/table_spec.h"

namespace paceline {

/// A table's inputs take four bytes each, in every rank's memory.
constexpr size_t largestInputBytes = size_t{4} << 30U;

/// The samples of one file of a table, as numbers.
class TableValues {
public:
    /// `places` has the file's own column for each of the encoding's. Throws a Failure that names file and row.
    TableValues(const TableRows& rows, const TableEncoding& encoding, const std::vector<size_t>& places);

    /// Sets each column's `fill` to its median over the samples that `isTrained` marks; 0 if those have no value.
    void findFills(std::vector<TableColumn>& columns, const std::vector<bool>& isTrained) const;
    /// Fills the gaps. It leaves this object without values.
    Samples takeSamples(const std::vector<TableColumn>& columns);

    /// For each column, the samples without a value, and those with a text that is none of its categories.
    [[nodiscard]] const std::vector<int64_t>& missing() const { return missing_; }
    [[nodiscard]] const std::vector<int64_t>& unknown() const { return unknown_; }

private:
    const TableRows& rows_;
    size_t width_;
    std::vector<float> inputs_; ///< NaN for a missing number.
    std::vector<double> labels_;
    std::vector<int64_t> missing_;
    std::vector<int64_t> unknown_;
};

} // namespace paceline
