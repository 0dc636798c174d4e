#pragma once

// Parses the numbers in a table's cells, which may use either a point or a comma as the decimal mark.

#include <optional>
#include <string_view>

namespace paceline {

/// A cell's value if the decimal mark is a point, and its value if the mark is a comma. The other mark, a space or an
/// apostrophe may separate thousands. So 1,5 has one reading, and 1,500 has two. `true` and `false` are 1 and 0.
struct CellNumber {
    explicit CellNumber(std::string_view text);

    [[nodiscard]] bool isNumber() const { return withPoint || withComma; }
    /// The value to use while the file's decimal mark is not yet known. It is 0 for a cell that is no number.
    [[nodiscard]] double likelyValue() const { return withPoint.value_or(withComma.value_or(0)); }

    std::optional<double> withPoint;
    std::optional<double> withComma;
};

/// The decimal marks that a file uses. They are learnt from the cells that have only one reading, and then decide the
/// cells that have two.
class DecimalMarks {
public:
    void learnFrom(const CellNumber& number);
    /// Whether the cell has two readings, and nothing else in the file says which is meant.
    [[nodiscard]] bool isAmbiguous(const CellNumber& number, std::string_view cell) const;
    /// Empty if the cell is no number.
    [[nodiscard]] std::optional<double> resolve(const CellNumber& number) const;

private:
    bool usesPoint_ = false;
    bool usesComma_ = false;
};

} // namespace paceline
