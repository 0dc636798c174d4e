#include "core/data/table/table_values.h"

#include "core/data/table/cell_text.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <memory>
#include <utility>

namespace paceline {
namespace {

template <typename Value>
Array arrayOf(std::vector<Value> values, Element type, const Shape& shape, const TableRows& rows) {
    const auto owner = std::make_shared<std::vector<Value>>(std::move(values));
    const std::string_view bytes(reinterpret_cast<const char*>(owner->data()), owner->size() * sizeof(Value));
    Array array(type, shape);
    array.add({rows.file().path(), bytes, owner}, 0, std::ssize(rows.lines()));
    array.setLines(rows.lines());
    return array;
}

std::optional<size_t> placeAmong(const std::vector<std::string>& sorted, const std::string& wanted) {
    const auto found = std::ranges::lower_bound(sorted, wanted);
    return found != sorted.end() && *found == wanted ? std::optional<size_t>(found - sorted.begin()) : std::nullopt;
}

std::optional<size_t> categoryOf(const TableColumn& column, const std::string& cell) {
    const auto other = column.spellings.find(cell);
    return placeAmong(column.categories, other == column.spellings.end() ? cell : other->second);
}

/// Reads cells as the whole file shows that they are meant.
class CellReader {
public:
    CellReader(const TableRows& rows, const TableEncoding& encoding, const std::vector<size_t>& places)
        : rows_(rows), classes_(encoding.classes) {
        rows.eachSample([&](const CsvRow& row, size_t /*sample*/) {
            const auto note = [&](const std::string& cell) {
                if (cell.find_first_of(".,") != std::string::npos) {
                    marks_.note(inputNumber(cell));
                }
            };
            for (size_t column = 0; column < places.size(); ++column) {
                if (encoding.columns[column].categories.empty()) {
                    note(row.cells[places[column]]);
                }
            }
            marks_.note(CellNumber(row.cells[rows.label()]));
        });
    }

    /// NaN if it is missing.
    [[nodiscard]] float input(const CsvRow& row, size_t column) const {
        const CellNumber number = inputNumber(row.cells[column]);
        if (!number.isNumber() && isMissingNumber(row.cells[column])) {
            return std::numeric_limits<float>::quiet_NaN();
        }
        const std::optional<double> value = valueOf(number, row, column);
        if (!value) {
            rows_.file().fail(message("csv_not_number", "%1: row %2 has '%4' in column %3, where a number is needed. "
                                                        "Correct it, or name the column in workload.dataset."
                                                        "drop_columns or workload.dataset.categorical_columns."),
                              row, column);
        }
        return static_cast<float>(*value);
    }

    [[nodiscard]] double label(const CsvRow& row) const {
        const std::string& cell = row.cells[rows_.label()];
        if (classes_.empty()) {
            const std::optional<double> value = valueOf(CellNumber(cell), row, rows_.label());
            if (!value) {
                rows_.file().fail(message("csv_not_number", "%1: row %2 has '%4' in column %3, where the other labels "
                                                            "are numbers. Correct it, or workload.dataset.label."),
                                  row, rows_.label());
            }
            return *value;
        }
        std::optional<size_t> place = placeAmong(classes_, cell);
        if (!place && cell.ends_with('.')) { // As each row of some validation files does.
            place = placeAmong(classes_, cell.substr(0, cell.size() - 1));
        }
        if (!place) {
            rows_.file().fail(
                message("csv_class", "%1: row %2 has the label '%4', which no training row has. Correct or remove it."),
                row, rows_.label());
        }
        return static_cast<double>(*place);
    }

private:
    [[nodiscard]] std::optional<double> valueOf(const CellNumber& number, const CsvRow& row, size_t column) const {
        if (marks_.isAmbiguous(number, row.cells[column])) {
            rows_.file().fail(message("csv_ambiguous",
                                      "%1: row %2 has '%4' in column %3, which could be a fraction or "
                                      "thousands. Save numbers with a decimal point and no separator."),
                              row, column);
        }
        const std::optional<double> value = marks_.valueOf(number);
        return value && std::abs(*value) <= std::numeric_limits<float>::max() ? value : std::nullopt;
    }

    const TableRows& rows_;
    const std::vector<std::string>& classes_;
    DecimalMarks marks_;
};

double medianOf(std::vector<float> values) {
    if (values.empty()) {
        return 0;
    }
    const auto upper = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, upper);
    const float lower = values.size() % 2 == 1 ? *upper : *std::max_element(values.begin(), upper);
    return static_cast<float>((double{lower} + *upper) / 2);
}

} // namespace

TableValues::TableValues(const TableRows& rows, const TableEncoding& encoding, const std::vector<size_t>& places)
    : rows_(rows), width_(encoding.inputNames().size()), missing_(places.size()), unknown_(places.size()) {
    if (rows.lines().size() * width_ * sizeof(float) > largestInputBytes) {
        const TableColumn& widest = *std::ranges::max_element(encoding.columns, {}, &TableColumn::inputCount);
        throw Failure(message("too_large", "%1 gives %2 samples of %3 inputs, which take over 4 GiB. Name columns such "
                                           "as %4 in workload.dataset.drop_columns, or save the inputs as npy.")
                          .arg(rows.file().path())
                          .arg(rows.lines().size())
                          .arg(width_)
                          .arg(widest.name));
    }
    const CellReader reader(rows, encoding, places);
    inputs_.resize(rows.lines().size() * width_);
    rows.eachSample([&](const CsvRow& row, size_t sample) {
        float* next = inputs_.data() + sample * width_;
        for (size_t index = 0; index < places.size(); ++index) {
            const TableColumn& column = encoding.columns[index];
            const std::string& cell = row.cells[places[index]];
            if (column.categories.empty()) {
                *next = reader.input(row, places[index]);
                missing_[index] += std::isnan(*next) ? 1 : 0;
            } else if (const std::optional<size_t> category = categoryOf(column, cell)) {
                next[*category] = 1;
            } else {
                ++(isMissingCell(cell) ? missing_ : unknown_)[index];
            }
            next += column.inputCount();
        }
        labels_.push_back(reader.label(row));
    });
}

void TableValues::findFills(std::vector<TableColumn>& columns, const std::vector<bool>& isTrained) const {
    size_t input = 0;
    for (TableColumn& column : columns) {
        std::vector<float> values;
        for (size_t sample = 0; sample < labels_.size() && column.categories.empty(); ++sample) {
            if (const float value = inputs_[sample * width_ + input]; isTrained[sample] && !std::isnan(value)) {
                values.push_back(value);
            }
        }
        column.fill = medianOf(std::move(values));
        input += column.inputCount();
    }
}

Samples TableValues::takeSamples(const std::vector<TableColumn>& columns) {
    for (size_t input = 0; input < inputs_.size();) {
        for (const TableColumn& column : columns) {
            inputs_[input] = std::isnan(inputs_[input]) ? static_cast<float>(column.fill) : inputs_[input];
            input += column.inputCount();
        }
    }
    const bool whole =
        std::ranges::all_of(labels_, [](double value) { return value == std::floor(value) && std::abs(value) < 1e15; });
    return {arrayOf(std::move(inputs_), Element::F32, {static_cast<int64_t>(width_)}, rows_),
            whole ? arrayOf(std::vector<int64_t>(labels_.begin(), labels_.end()), Element::I64, {}, rows_)
                  : arrayOf(std::move(labels_), Element::F64, {}, rows_)};
}

} // namespace paceline
