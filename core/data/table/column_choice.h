#pragma once

// Decides which column of a table is the label, and which columns are inputs.

#include "core/data/table/table_rows.h"
#include "core/data/table/table_spec.h"

namespace paceline {

/// A column of text gives one input for each of its values, up to this many.
constexpr size_t maxCategories = 256;

/// The columns of a training file that are inputs, and the names of the others, listed by why they are dropped.
struct ColumnChoice {
    /// The inputs. Their `fill` values are still to be computed, unless `isFromEarlierWeights`.
    std::vector<TableColumn> columns = {};
    bool isFromEarlierWeights = false; ///< The columns are those of TableSpec::earlier.

    std::vector<std::string> unwanted = {}; ///< The settings, or the earlier weights, leave these out.
    std::vector<std::string> counters = {};
    std::vector<std::string> nearlyUnique = {};
    std::vector<std::string> dates = {};
    std::vector<std::string> empty = {};

    std::vector<std::string> keptCounters = {}; ///< Row counters that stay inputs, because the reader's version is 1.
    std::vector<std::string> truncated = {};    ///< Inputs that have more than `maxCategories` values.
};

/// Only the samples that `isTrained` marks contribute categories. Throws a Failure if the settings name a column that
/// isn't there.
ColumnChoice chooseInputColumns(const TableRows& rows, const TableSpec& spec, const std::vector<bool>& isTrained);

/// The column that holds the labels.
struct LabelChoice {
    size_t column = 0;
    bool isLastByDefault = false; ///< Nothing named the label, so the last column was taken.
};

/// The label is the column that the settings name, else one with a usual name, else the last. Throws a Failure.
LabelChoice chooseLabelColumn(const CsvFile& file, const TableSpec& spec);

} // namespace paceline
