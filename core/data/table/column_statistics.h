#pragma once

// Infers whether a column of a CSV data set holds numbers, text or dates.

#include "core/data/table/row_counter.h"

#include <cstdint>
#include <set>
#include <string>

namespace paceline {

/// What a column holds, taken as a whole.
enum class ColumnKind : uint8_t { Empty, Numbers, Text, Dates };

/// Infers the type of one column, by counting the numbers, words, dates and missing values among its cells.
class ColumnStatistics {
public:
    ColumnStatistics(const std::string& name, bool isFirstColumn) : rowCounter_(name, isFirstColumn) {}

    void add(const std::string& cell);

    /// A column with a few words among its numbers is still Numbers. The words are then reported as mistakes.
    [[nodiscard]] ColumnKind kind() const;
    [[nodiscard]] const RowCounterCheck& rowCounter() const { return rowCounter_; }

private:
    void addNumber(double value);
    void addWord(const std::string& cell);

    RowCounterCheck rowCounter_;
    int64_t numbers_ = 0;
    int64_t fractions_ = 0; ///< The numbers that aren't whole.
    int64_t words_ = 0;     ///< The cells that are neither numbers nor missing.
    /// Cells such as `none`, which are missing values among numbers, but a category among words.
    int64_t missingWords_ = 0;
    int64_t dates_ = 0;        ///< The words that are dates.
    int64_t measurements_ = 0; ///< The words such as 12 kg.
    /// These two sets stop growing once they show that there are many different values.
    std::set<double> distinctNumbers_;
    std::set<std::string> distinctWords_;
};

} // namespace paceline
