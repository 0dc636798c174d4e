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

/// The Array owns the values, and knows each sample's line for messages.
template <typename Value>
Array makeTableArray(std::vector<Value> values, Element type, const Shape& sampleShape, const TableRows& rows) {
    const auto owner = std::make_shared<std::vector<Value>>(std::move(values));
    const std::string_view bytes(reinterpret_cast<const char*>(owner->data()), owner->size() * sizeof(Value));
    Array array(type, sampleShape);
    array.addSamples({.path = rows.file().path(), .view = bytes, .owner = owner}, 0, std::ssize(rows.sampleLines()));
    array.setLines(rows.sampleLines());
    return array;
}

std::optional<size_t> indexInSorted(const std::vector<std::string>& sorted, const std::string& wanted) {
    const auto found = std::ranges::lower_bound(sorted, wanted);
    return found != sorted.end() && *found == wanted ? std::optional<size_t>(found - sorted.begin()) : std::nullopt;
}

std::optional<size_t> findCategory(const TableColumn& column, const std::string& cell) {
    const auto otherSpelling = column.spellings.find(cell);
    return indexInSorted(column.categories, otherSpelling == column.spellings.end() ? cell : otherSpelling->second);
}

/// Reads the numbers and labels of one file. It first looks at all of them to learn the file's decimal mark.
class CellReader {
public:
    CellReader(const TableRows& rows, const TableEncoding& encoding, const std::vector<size_t>& fileColumns)
        : file_(rows.file()), labelColumn_(rows.labelColumn()), classes_(encoding.classes) {
        rows.forEachSample([&](const CsvRow& row, size_t /*sample*/) {
            for (size_t index = 0; index < fileColumns.size(); ++index) {
                const std::string& cell = row.cells[fileColumns[index]];
                if (encoding.columns[index].categories.empty() && cell.find_first_of(".,") != std::string::npos) {
                    marks_.learnFrom(parseInputNumber(cell));
                }
            }
            marks_.learnFrom(CellNumber(row.cells[labelColumn_]));
        });
    }

    /// Returns NaN if the number is missing.
    [[nodiscard]] float readInput(const CsvRow& row, size_t column) const {
        const CellNumber number = parseInputNumber(row.cells[column]);
        if (!number.isNumber() && isMissingNumber(row.cells[column])) {
            return std::numeric_limits<float>::quiet_NaN();
        }
        const std::optional<double> value = resolve(number, row, column);
        if (!value) {
            file_.fail(message("csv_not_number", "%1: row %2 has '%4' in column %3, where a number is needed. "
                                                 "Correct it, or name the column in workload.dataset."
                                                 "drop_columns or workload.dataset.categorical_columns."),
                       row, column);
        }
        return static_cast<float>(*value);
    }

    /// Returns the label's value, or the index of its class.
    [[nodiscard]] double readLabel(const CsvRow& row) const {
        return classes_.empty() ? readNumericLabel(row) : static_cast<double>(readClassIndex(row));
    }

private:
    [[nodiscard]] double readNumericLabel(const CsvRow& row) const {
        const std::optional<double> value = resolve(CellNumber(row.cells[labelColumn_]), row, labelColumn_);
        if (!value) {
            file_.fail(message("csv_not_number", "%1: row %2 has '%4' in column %3, where the other labels "
                                                 "are numbers. Correct it, or workload.dataset.label."),
                       row, labelColumn_);
        }
        return *value;
    }

    [[nodiscard]] size_t readClassIndex(const CsvRow& row) const {
        const std::string& cell = row.cells[labelColumn_];
        std::optional<size_t> index = indexInSorted(classes_, cell);
        // Some validation files end each row with a full stop.
        if (!index && cell.ends_with('.')) {
            index = indexInSorted(classes_, cell.substr(0, cell.size() - 1));
        }
        if (!index) {
            file_.fail(
                message("csv_class", "%1: row %2 has the label '%4', which no training row has. Correct or remove it."),
                row, labelColumn_);
        }
        return *index;
    }

    /// Empty if the cell is no number, or too large for a float.
    [[nodiscard]] std::optional<double> resolve(const CellNumber& number, const CsvRow& row, size_t column) const {
        if (marks_.isAmbiguous(number, row.cells[column])) {
            file_.fail(message("csv_ambiguous", "%1: row %2 has '%4' in column %3, which could be a fraction or "
                                                "thousands. Save numbers with a decimal point and no separator."),
                       row, column);
        }
        const std::optional<double> value = marks_.resolve(number);
        return value && std::abs(*value) <= std::numeric_limits<float>::max() ? value : std::nullopt;
    }

    const CsvFile& file_;
    size_t labelColumn_;
    const std::vector<std::string>& classes_;
    DecimalMarks marks_;
};

/// The median is rounded to a float. It is 0 if there are no values.
double columnMedian(std::vector<float> values) {
    if (values.empty()) {
        return 0;
    }
    const auto upper = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, upper);
    const float lower = values.size() % 2 == 1 ? *upper : *std::max_element(values.begin(), upper);
    return static_cast<float>((double{lower} + *upper) / 2);
}

bool isExactInteger(double value) {
    constexpr double limit = 1e15; // A double holds every integer below this exactly.
    return value == std::floor(value) && std::abs(value) < limit;
}

} // namespace

TableValues::TableValues(const TableRows& rows, const TableEncoding& encoding, const std::vector<size_t>& fileColumns)
    : rows_(rows), width_(encoding.inputNames().size()), missingCounts_(fileColumns.size()),
      unknownCounts_(fileColumns.size()) {
    const size_t sampleCount = rows.sampleLines().size();
    if (sampleCount * width_ * sizeof(float) > maxInputBytes) {
        const TableColumn& widest = *std::ranges::max_element(encoding.columns, {}, &TableColumn::inputCount);
        throw Failure(message("too_large", "%1 gives %2 samples of %3 inputs, which take over 4 GiB. Name columns such "
                                           "as %4 in workload.dataset.drop_columns, or save the inputs as npy.")
                          .arg(rows.file().path())
                          .arg(sampleCount)
                          .arg(width_)
                          .arg(widest.name));
    }
    const CellReader reader(rows, encoding, fileColumns);
    inputs_.resize(sampleCount * width_);
    rows.forEachSample([&](const CsvRow& row, size_t sample) {
        float* columnInputs = inputs_.data() + sample * width_;
        for (size_t index = 0; index < fileColumns.size(); ++index) {
            const TableColumn& column = encoding.columns[index];
            const std::string& cell = row.cells[fileColumns[index]];
            if (column.categories.empty()) {
                columnInputs[0] = reader.readInput(row, fileColumns[index]);
                if (std::isnan(columnInputs[0])) {
                    ++missingCounts_[index];
                }
            } else if (const std::optional<size_t> category = findCategory(column, cell)) {
                columnInputs[*category] = 1;
            } else if (isMissingCell(cell)) {
                ++missingCounts_[index];
            } else {
                ++unknownCounts_[index];
            }
            columnInputs += column.inputCount();
        }
        labels_.push_back(reader.readLabel(row));
    });
}

void TableValues::computeFills(std::vector<TableColumn>& columns, const std::vector<bool>& isTrained) const {
    size_t input = 0;
    for (TableColumn& column : columns) {
        std::vector<float> values;
        if (column.categories.empty()) {
            for (size_t sample = 0; sample < labels_.size(); ++sample) {
                const float value = inputs_[sample * width_ + input];
                if (isTrained[sample] && !std::isnan(value)) {
                    values.push_back(value);
                }
            }
        }
        column.fill = columnMedian(std::move(values));
        input += column.inputCount();
    }
}

void TableValues::fillMissingNumbers(const std::vector<TableColumn>& columns) {
    size_t input = 0;
    while (input < inputs_.size()) {
        for (const TableColumn& column : columns) {
            if (std::isnan(inputs_[input])) {
                inputs_[input] = static_cast<float>(column.fill);
            }
            input += column.inputCount();
        }
    }
}

Samples TableValues::takeSamples(const std::vector<TableColumn>& columns) {
    fillMissingNumbers(columns);
    Samples samples;
    samples.inputs = makeTableArray(std::move(inputs_), Element::F32, {static_cast<int64_t>(width_)}, rows_);
    if (std::ranges::all_of(labels_, isExactInteger)) {
        samples.labels = makeTableArray(std::vector<int64_t>(labels_.begin(), labels_.end()), Element::I64, {}, rows_);
    } else {
        samples.labels = makeTableArray(std::move(labels_), Element::F64, {}, rows_);
    }
    return samples;
}

} // namespace paceline
