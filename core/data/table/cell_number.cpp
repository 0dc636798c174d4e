#include "core/data/table/cell_number.h"

#include "core/base/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace paceline {
namespace {

constexpr std::string_view digits = "0123456789";

std::optional<double> plainNumber(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

size_t leadingDigits(std::string_view text) {
    return std::min(text.find_first_not_of(digits), text.size());
}

std::optional<double> numberWith(std::string_view text, char decimal) {
    std::string plain;
    for (const std::string_view sign : {"+", "-", "\u2212"}) {
        if (text.starts_with(sign)) {
            plain = sign == "+" ? "" : "-";
            text.remove_prefix(sign.size());
            break;
        }
    }
    const size_t head = leadingDigits(text);
    bool grouped = head >= 1 && head <= 3 && text.front() != '0';
    plain += text.substr(0, head);
    text.remove_prefix(head);
    while (std::exchange(grouped, false)) {
        for (const std::string_view gap : {decimal == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
            if (text.starts_with(gap) && leadingDigits(text.substr(gap.size())) == 3) {
                plain += text.substr(gap.size(), 3);
                text.remove_prefix(gap.size() + 3);
                grouped = true;
            }
        }
    }
    if (text.starts_with(decimal == '.' ? ',' : '.') || text.starts_with('-')) {
        return std::nullopt;
    }
    plain += text.starts_with(decimal) ? "." + std::string(text.substr(1)) : std::string(text);
    return plainNumber(plain);
}

bool hasTwoReadings(const CellNumber& number) {
    return number.withPoint && number.withComma && *number.withPoint != *number.withComma;
}

} // namespace

CellNumber::CellNumber(std::string_view text) {
    // Most cells have a point that can't stand between thousands.
    if (const size_t point = text.find('.'); point < text.size() && leadingDigits(text.substr(point + 1)) != 3) {
        withPoint = plainNumber(text);
    }
    if (withPoint) {
        return;
    }
    if (leadingDigits(text) == text.size()) {
        withPoint = withComma = plainNumber(text);
    } else if (const std::string word = lowerCase(text); word == "true" || word == "false") {
        withPoint = withComma = word == "true" ? 1 : 0;
    } else {
        withPoint = numberWith(text, '.');
        withComma = numberWith(text, ',');
    }
}

void DecimalMarks::note(const CellNumber& number) {
    point = point || (number.withPoint && !number.withComma);
    comma = comma || (number.withComma && !number.withPoint);
}

bool DecimalMarks::isAmbiguous(const CellNumber& number, std::string_view cell) const {
    // With no other evidence, a point is a decimal point; but a comma could be either.
    return hasTwoReadings(number) && point == comma && (comma || cell.find(',') != std::string_view::npos);
}

std::optional<double> DecimalMarks::valueOf(const CellNumber& number) const {
    return !number.withPoint || (hasTwoReadings(number) && comma) ? number.withComma : number.withPoint;
}

} // namespace paceline
