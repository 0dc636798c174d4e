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
    std::string letters = lower;
    std::erase_if(letters, [](char letter) { return letter == ' ' || letter == '_' || letter == '.'; });
    const auto endsInId = [&](const char* gap) { return lower.ends_with(gap + std::string("id")); };
    const bool isCamelCase = name.size() > 2 && (name.ends_with("Id") || name.ends_with("ID")) &&
                             name[name.size() - 3] >= 'a' && name[name.size() - 3] <= 'z';
    return names.contains(letters) || lower.starts_with("unnamed: 0") || isCamelCase || endsInId("_") ||
           endsInId(" ") || endsInId(".") || endsInId("-");
}

/// These may well go up by one from row to row.
bool isNameOfQuantity(const std::string& name) {
    static const std::set<std::string> names = {"year", "age", "time"};
    return names.contains(lowerCase(name));
}

} // namespace

RowCounterCheck::RowCounterCheck(const std::string& name, bool isFirstColumn)
    : isNamedSo_(isNameOfCounter(name)), isFirstColumn_(isFirstColumn), isPossible_(!isNameOfQuantity(name)) {}

void RowCounterCheck::add(double value) {
    if (!isPossible_) {
        return;
    }
    if (value != std::floor(value) || value < 0 || value > 4e18) {
        ruleOut();
        return;
    }
    const auto whole = static_cast<int64_t>(value);
    if (!values_.insert(whole).second && !isNamedSo_) {
        ruleOut();
        return;
    }
    rises_ += rows_ > 0 && whole > last_ ? 1 : 0;
    risesByOne_ += rows_ > 0 && whole == last_ + 1 ? 1 : 0;
    least_ = rows_ == 0 ? whole : std::min(least_, whole);
    most_ = std::max(most_, whole);
    last_ = whole;
    ++rows_;
}

void RowCounterCheck::ruleOut() {
    isPossible_ = false;
    values_ = {};
}

bool RowCounterCheck::isCounter() const {
    if (!isPossible_ || rows_ < 2) {
        return false;
    }
    if (isNamedSo_) { // Tables that were joined count from the start again.
        return 2 * std::ssize(values_) > rows_ || 5 * risesByOne_ >= 4 * rows_;
    }
    const auto rows = static_cast<double>(rows_);
    const auto span = static_cast<double>(most_ - least_ + 1);
    const bool isSorted = rises_ == rows_ - 1 || rises_ == 0;
    if (span == rows) {
        return rows_ >= (least_ <= 1 ? (isFirstColumn_ && isSorted ? 3 : 8) : isFirstColumn_ && isSorted ? 10 : 20);
    }
    if (isFirstColumn_ && isSorted && rows_ >= 10 && static_cast<double>(most_) <= 3 * rows) {
        return true;
    }
    // Of so many measurements within so narrow a range, two would be equal, in all but one table of 20,000.
    return span <= 20 * rows && rows * (rows - 1) / (2 * span) >= 10;
}

} // namespace paceline
