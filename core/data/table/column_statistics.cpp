#include "core/data/table/column_statistics.h"

#include "core/base/text.h"
#include "core/data/table/cell_text.h"

#include <cmath>
#include <iterator>

namespace paceline {
namespace {

/// A column with more different values than this is no scale of grades, such as 2, 3, 4 and 5more.
constexpr size_t maxGrades = 20;

/// A cell such as £1.50 in Latin-1 must count as a number. Its column is then used, and the user is told about the
/// encoding. As text, the column would just be dropped for being nearly unique.
CellNumber parseDespiteEncoding(const std::string& cell) {
    const CellNumber number = parseInputNumber(cell);
    if (number.isNumber() || isUtf8(cell)) {
        return number;
    }
    std::string ascii = cell;
    std::erase_if(ascii, [](char byte) { return static_cast<uint8_t>(byte) >= 0x80; });
    return parseInputNumber(trimmed(ascii));
}

} // namespace

void ColumnStatistics::add(const std::string& cell) {
    const CellNumber number = parseDespiteEncoding(cell);
    if (number.isNumber()) {
        addNumber(number.likelyValue());
    } else if (!isMissingNumber(cell)) {
        addWord(cell);
    } else if (!isMissingCell(cell)) {
        ++missingWords_;
    }
}

void ColumnStatistics::addNumber(double value) {
    rowCounter_.add(value);
    ++numbers_;
    if (value != std::floor(value)) {
        ++fractions_;
    }
    if (distinctNumbers_.size() <= maxGrades) {
        distinctNumbers_.insert(value);
    }
}

void ColumnStatistics::addWord(const std::string& cell) {
    rowCounter_.ruleOut();
    ++words_;
    if (isDateCell(cell)) {
        ++dates_;
    }
    if (isMeasurementCell(cell)) {
        ++measurements_;
    }
    if (distinctWords_.size() <= maxGrades) {
        distinctWords_.insert(cell);
    }
}

ColumnKind ColumnStatistics::kind() const {
    if (words_ == 0) {
        if (numbers_ > 0) {
            return ColumnKind::Numbers;
        }
        return missingWords_ > 0 ? ColumnKind::Text : ColumnKind::Empty;
    }
    const int64_t filled = numbers_ + words_;
    if (2 * dates_ > filled) {
        return ColumnKind::Dates;
    }
    const bool hasFewValues = distinctNumbers_.size() + distinctWords_.size() <= maxGrades;
    const bool wordsRepeat = words_ >= 2 * std::ssize(distinctWords_);
    const bool looksLikeScale = hasFewValues && wordsRepeat;
    if (2 * measurements_ > words_ && !looksLikeScale) {
        return ColumnKind::Numbers;
    }
    if (words_ > numbers_) {
        return ColumnKind::Text;
    }
    // Whole numbers can be categories too: grades if 1% of the cells are words, and codes if 10% are.
    const bool areGrades = looksLikeScale && 100 * words_ >= filled;
    const bool areCodes = distinctWords_.size() >= 3 && 10 * words_ >= filled; // Such as the tickets 1601 and PC 17599.
    return fractions_ == 0 && (areGrades || areCodes) ? ColumnKind::Text : ColumnKind::Numbers;
}

} // namespace paceline
