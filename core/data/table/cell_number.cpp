#include "core/data/table/cell_number.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace paceline {
namespace {

/// The number of digits between two thousands separators.
constexpr size_t digitsPerGroup = 3;

/// Accepts only a finite number as C writes it, with nothing after it.
std::optional<double> parsePlainNumber(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

size_t countLeadingDigits(std::string_view text) {
    return std::min(text.find_first_not_of("0123456789"), text.size());
}

/// Removes a sign from the front of `text`, and returns whether it was a minus.
bool removeLeadingSign(std::string_view& text) {
    for (const std::string_view sign : {"+", "-", "\u2212"}) {
        if (text.starts_with(sign)) {
            text.remove_prefix(sign.size());
            return sign != "+";
        }
    }
    return false;
}

/// Removes a thousands separator and its three digits from the front of `text`, and returns the digits.
std::optional<std::string_view> removeDigitGroup(std::string_view& text, char otherMark) {
    const std::array<std::string_view, 6> separators = {
        std::string_view(&otherMark, 1), " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (const std::string_view separator : separators) {
        if (text.starts_with(separator) && countLeadingDigits(text.substr(separator.size())) == digitsPerGroup) {
            const std::string_view group = text.substr(separator.size(), digitsPerGroup);
            text.remove_prefix(separator.size() + digitsPerGroup);
            return group;
        }
    }
    return std::nullopt;
}

/// Rewrites the number as C would write it, and parses that.
std::optional<double> parseWithDecimalMark(std::string_view text, char decimalMark) {
    const char otherMark = decimalMark == '.' ? ',' : '.';
    std::string plain = removeLeadingSign(text) ? "-" : "";
    const size_t firstDigits = countLeadingDigits(text);
    const bool mayHaveGroups = firstDigits >= 1 && firstDigits <= digitsPerGroup && text.front() != '0';
    plain += text.substr(0, firstDigits);
    text.remove_prefix(firstDigits);
    if (mayHaveGroups) {
        while (const std::optional<std::string_view> group = removeDigitGroup(text, otherMark)) {
            plain += *group;
        }
    }
    if (text.starts_with(otherMark) || text.starts_with('-')) {
        return std::nullopt;
    }
    if (text.starts_with(decimalMark)) {
        plain += '.';
        text.remove_prefix(1);
    }
    plain += text;
    return parsePlainNumber(plain);
}

bool hasTwoReadings(const CellNumber& number) {
    return number.withPoint && number.withComma && *number.withPoint != *number.withComma;
}

} // namespace

CellNumber::CellNumber(std::string_view text) {
    // This is the fast path for most cells: a point that can't be a thousands separator.
    const size_t point = text.find('.');
    if (point != std::string_view::npos && countLeadingDigits(text.substr(point + 1)) != digitsPerGroup) {
        withPoint = parsePlainNumber(text);
        if (withPoint) {
            return;
        }
    }
    if (countLeadingDigits(text) == text.size()) {
        withPoint = parsePlainNumber(text);
        withComma = withPoint;
    } else if (const std::string word = lowerCase(text); word == "true" || word == "false") {
        withPoint = word == "true" ? 1 : 0;
        withComma = withPoint;
    } else {
        withPoint = parseWithDecimalMark(text, '.');
        withComma = parseWithDecimalMark(text, ',');
    }
}

void DecimalMarks::learnFrom(const CellNumber& number) {
    if (number.withPoint && !number.withComma) {
        usesPoint_ = true;
    }
    if (number.withComma && !number.withPoint) {
        usesComma_ = true;
    }
}

bool DecimalMarks::isAmbiguous(const CellNumber& number, std::string_view cell) const {
    if (!hasTwoReadings(number) || usesPoint_ != usesComma_) {
        return false;
    }
    // With no evidence at all, a point is taken as a decimal point, but a comma could be either.
    const bool usesBoth = usesPoint_ && usesComma_;
    return usesBoth || cell.find(',') != std::string_view::npos;
}

std::optional<double> DecimalMarks::resolve(const CellNumber& number) const {
    const bool meansComma = !number.withPoint || (hasTwoReadings(number) && usesComma_);
    return meansComma ? number.withComma : number.withPoint;
}

} // namespace paceline
