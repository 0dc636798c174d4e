#include "core/data/table/row_counter.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

namespace paceline {
namespace {

bool isNameOfCounter(const std::string& name) {
    static const std::set<std::string> names = {"id",    "idx",     "index",    "level0",  "row",
                                                "rowid", "rowname", "rownames", "rownum",  "rownumber",
                                                "no",    "nr",      "sno",      "serialno"};
    const std::string lower = lowerCase(name);
    std::string compact = lower;
    std::erase_if(compact, [](char letter) { return letter == ' ' || letter == '_' || letter == '.'; });
    const bool endsInWordId =
        lower.ends_with("_id") || lower.ends_with(" id") || lower.ends_with(".id") || lower.ends_with("-id");
    const bool endsInCamelCaseId = name.size() > 2 && (name.ends_with("Id") || name.ends_with("ID")) &&
                                   name[name.size() - 3] >= 'a' && name[name.size() - 3] <= 'z';
    return names.contains(compact) || lower.starts_with("unnamed: 0") || endsInWordId || endsInCamelCaseId;
}

/// These quantities may well go up by one from row to row.
bool isNameOfQuantity(const std::string& name) {
    static const std::set<std::string> names = {"year", "age", "time"};
    return names.contains(lowerCase(name));
}

} // namespace

RowCounterCheck::RowCounterCheck(const std::string& name, bool isFirstColumn)
    : hasCounterName_(isNameOfCounter(name)), isFirstColumn_(isFirstColumn), isPossible_(!isNameOfQuantity(name)) {}

void RowCounterCheck::add(double value) {
    constexpr double largestCounter = 4e18; // It fits into int64_t.
    if (!isPossible_) {
        return;
    }
    if (value != std::floor(value) || value < 0 || value > largestCounter) {
        ruleOut();
        return;
    }
    const auto whole = static_cast<int64_t>(value);
    const bool isNew = distinctValues_.insert(whole).second;
    if (!isNew && !hasCounterName_) {
        ruleOut();
        return;
    }
    if (rows_ > 0 && whole > previous_) {
        ++rises_;
    }
    if (rows_ > 0 && whole == previous_ + 1) {
        ++risesByOne_;
    }
    smallest_ = rows_ == 0 ? whole : std::min(smallest_, whole);
    largest_ = std::max(largest_, whole);
    previous_ = whole;
    ++rows_;
}

void RowCounterCheck::ruleOut() {
    isPossible_ = false;
    distinctValues_ = {};
}

bool RowCounterCheck::isCounter() const {
    if (!isPossible_ || rows_ < 2) {
        return false;
    }
    if (!hasCounterName_) {
        return valuesLookLikeCounter();
    }
    // Tables that were concatenated count from the start again, so values may repeat.
    const bool mostValuesDiffer = 2 * std::ssize(distinctValues_) > rows_;
    const bool mostRowsRiseByOne = 5 * risesByOne_ >= 4 * rows_;
    return mostValuesDiffer || mostRowsRiseByOne;
}

/// The values are whole numbers that never repeat. The less they look like 1, 2, 3, the more rows it takes to be sure.
bool RowCounterCheck::valuesLookLikeCounter() const {
    const auto rows = static_cast<double>(rows_);
    const auto span = static_cast<double>(largest_ - smallest_ + 1);
    const bool isSorted = rises_ == rows_ - 1 || rises_ == 0;
    const bool isSortedFirstColumn = isFirstColumn_ && isSorted;
    const bool hasNoGaps = span == rows;
    if (hasNoGaps && smallest_ <= 1) {
        const int64_t minRows = isSortedFirstColumn ? 3 : 8;
        return rows_ >= minRows;
    }
    if (hasNoGaps) {
        const int64_t minRows = isSortedFirstColumn ? 10 : 20;
        return rows_ >= minRows;
    }
    // This is the index of a table from which up to two thirds of the rows were removed.
    constexpr int64_t minRowsWithGaps = 10;
    if (isSortedFirstColumn && rows_ >= minRowsWithGaps && static_cast<double>(largest_) <= 3 * rows) {
        return true;
    }
    // By the birthday problem, so many measurements within so narrow a range would have two equal ones, in all but one
    // table of 20,000.
    const double expectedEqualPairs = rows * (rows - 1) / (2 * span);
    constexpr double maxSpanPerRow = 20;
    constexpr double minExpectedEqualPairs = 10;
    return span <= maxSpanPerRow * rows && expectedEqualPairs >= minExpectedEqualPairs;
}

} // namespace paceline
