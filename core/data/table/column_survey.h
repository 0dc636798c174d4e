#pragma once

#include "core/data/table/row_counter.h"

#include <cstdint>
#include <set>
#include <string>

namespace paceline {

enum class ColumnKind : uint8_t { Empty, Numbers, Text, Dates };

/// Counts what the cells of one column hold.
class ColumnSurvey {
public:
    ColumnSurvey(const std::string& name, bool isFirstColumn) : counter_(name, isFirstColumn) {}

    void add(const std::string& cell);

    /// A column of numbers may have a few words, which are slips.
    [[nodiscard]] ColumnKind kind() const;
    [[nodiscard]] const RowCounterCheck& counter() const { return counter_; }

private:
    RowCounterCheck counter_;
    int64_t numbers_ = 0;
    int64_t fractions_ = 0;
    int64_t words_ = 0;
    int64_t missingWords_ = 0; ///< Missing among numbers, and a category among words.
    int64_t dates_ = 0;
    int64_t measures_ = 0;
    /// These two stop growing once they show that there are many.
    std::set<double> someNumbers_;
    std::set<std::string> someWords_;
};

} // namespace paceline
