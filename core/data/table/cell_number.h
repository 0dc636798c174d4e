#pragma once

#include <optional>
#include <string_view>

namespace paceline {

/// What a cell is worth if the decimal mark is a point, and if it is a comma. The other mark, spaces and apostrophes
/// may stand between thousands. So 1,5 has one reading, and 1,500 has two. true and false are 1 and 0.
struct CellNumber {
    explicit CellNumber(std::string_view text);

    [[nodiscard]] bool isNumber() const { return withPoint || withComma; }

    std::optional<double> withPoint;
    std::optional<double> withComma;
};

/// Which decimal mark a file's numbers show, where they can be read in one way only.
struct DecimalMarks {
    bool point = false;
    bool comma = false;

    void note(const CellNumber& number);
    /// Nothing else in the file says what the cell's comma or point means.
    [[nodiscard]] bool isAmbiguous(const CellNumber& number, std::string_view cell) const;
    [[nodiscard]] std::optional<double> valueOf(const CellNumber& number) const;
};

} // namespace paceline
