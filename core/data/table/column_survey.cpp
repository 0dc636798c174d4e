#include "core/data/table/column_survey.h"

#include "core/data/table/cell_text.h"

#include <cmath>
#include <iterator>

namespace paceline {
namespace {

/// More different values than this are no scale of grades, such as 2, 3, 4 and 5more.
constexpr size_t mostGrades = 20;

} // namespace

void ColumnSurvey::add(const std::string& cell) {
    if (const CellNumber number = inputNumber(cell); number.isNumber()) {
        const double value = number.withPoint.value_or(number.withComma.value_or(0));
        counter_.add(value);
        ++numbers_;
        fractions_ += value == std::floor(value) ? 0 : 1;
        if (someNumbers_.size() <= mostGrades) {
            someNumbers_.insert(value);
        }
    } else if (isMissingNumber(cell)) {
        missingWords_ += isMissingCell(cell) ? 0 : 1;
    } else {
        counter_.ruleOut();
        ++words_;
        dates_ += isDateCell(cell) ? 1 : 0;
        measures_ += isMeasureCell(cell) ? 1 : 0;
        if (someWords_.size() <= mostGrades) {
            someWords_.insert(cell);
        }
    }
}

ColumnKind ColumnSurvey::kind() const {
    if (words_ == 0) {
        return numbers_ > 0 ? ColumnKind::Numbers : missingWords_ > 0 ? ColumnKind::Text : ColumnKind::Empty;
    }
    const int64_t filled = numbers_ + words_;
    if (2 * dates_ > filled) {
        return ColumnKind::Dates;
    }
    const bool hasFewValues = someNumbers_.size() + someWords_.size() <= mostGrades;
    const bool wordsRepeat = words_ >= 2 * std::ssize(someWords_);
    if (2 * measures_ > words_ && !(hasFewValues && wordsRepeat)) { // Such as 12.5 kg.
        return ColumnKind::Numbers;
    }
    const bool areGrades = hasFewValues && wordsRepeat && 100 * words_ >= filled;
    const bool areCodes = someWords_.size() >= 3 && 10 * words_ >= filled; // Such as the tickets 1601 and PC 17599.
    return words_ > numbers_ || (fractions_ == 0 && (areGrades || areCodes)) ? ColumnKind::Text : ColumnKind::Numbers;
}

} // namespace paceline
