#include "core/data/csv_table.h"

#include "core/base/message.h"
#include "core/base/text.h"
#include "core/data/cell_number.h"
#include "core/data/csv_rows.h"

#include <cmath>
#include <limits>
#include <map>
#include <set>

namespace paceline {
namespace {

using Cells = std::vector<std::string>;

const Cells usualLabelNames = {"label", "labels", "target", "class"};

bool isMissing(const std::string& cell) {
    static const std::set<std::string> words = {"", "na", "n/a", "#n/a", "nan", "null", "?"};
    return cell.size() < 5 && words.contains(lowerCase(cell));
}

std::optional<size_t> findName(const Cells& names, const std::string& wanted) {
    auto found = std::ranges::find(names, wanted);
    found = found != names.end() ? found : std::ranges::find(names, lowerCase(wanted), lowerCase);
    return found == names.end() ? std::nullopt : std::optional<size_t>(found - names.begin());
}

template <typename Value>
Array arrayOf(const std::vector<Value>& values, Element type, const Shape& shape, const Bytes& file,
              const std::vector<int64_t>& lines) {
    Array array(type, shape);
    array.add(Bytes::held(file.path, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)}), 0,
              std::ssize(lines));
    array.setLines(lines);
    return array;
}

class TableReader {
public:
    TableReader(const Bytes& file, const std::string& label, const CsvTable* like)
        : file_(file), text_(plainText(file.view)), rows_(text_, file.path.string()), width_(rows_.usualWidth()),
          like_(like) {
        passHeader(label);
        chooseColumns(like != nullptr && label.empty() ? like->labelColumn : label);
    }

    CsvTable read() {
        eachRow([this](const CsvRow& row) { survey(row); });
        const bool named = like_ != nullptr ? !like_->classes.empty() : textLabels_ > numberLabels_;
        if (named) {
            table_.classes = like_ != nullptr ? like_->classes : Cells(labelTexts_.begin(), labelTexts_.end());
        }
        if (named && like_ == nullptr) {
            checkClasses();
        }
        std::vector<float> inputs;
        std::vector<double> labels;
        std::vector<int64_t> lines;
        eachRow([&](const CsvRow& row) {
            for (const size_t column : inputs_) {
                inputs.push_back(static_cast<float>(numberAt(row, column)));
            }
            labels.push_back(named ? classOf(row) : numberAt(row, label_));
            lines.push_back(row.line);
        });
        table_.samples.inputs = arrayOf(inputs, Element::F32, {std::ssize(inputs_)}, file_, lines);
        const bool whole = std::ranges::all_of(
            labels, [](double value) { return value == std::floor(value) && std::abs(value) < 1e15; });
        table_.samples.labels =
            whole ? arrayOf(std::vector<int64_t>(labels.begin(), labels.end()), Element::I64, {}, file_, lines)
                  : arrayOf(labels, Element::F64, {}, file_, lines);
        return std::move(table_);
    }

private:
    [[noreturn]] void fail(Message reason, const CsvRow& row, size_t column = 0) const {
        const bool named = column < header_.size() && !header_[column].empty();
        throw Failure(std::move(reason)
                          .arg(file_.path.string())
                          .arg(row.line)
                          .arg(named ? header_[column].substr(0, 60) : std::to_string(column))
                          .arg(column < row.cells.size() ? row.cells[column].substr(0, 60) : ""));
    }

    static bool namesLabel(const Cells& cells, const std::string& label) {
        const auto has = [&](const std::string& name) {
            return !name.empty() && !CellNumber(name).isNumber() && findName(cells, name);
        };
        return has(label) || std::ranges::any_of(usualLabelNames, has);
    }

    /// A header of numbers, as pandas writes for columns without names, gives itself away by the label or by counting.
    static bool isNumberedHeader(const Cells& cells, const std::string& label) {
        int64_t next = 0;
        std::ranges::for_each(cells, [&](const std::string& cell) { next += cell == std::to_string(next) ? 1 : 0; });
        return namesLabel(cells, label) || (next >= 5 && next >= std::ssize(cells) - 1);
    }

    /// Leaves the rows at the first one with data, past any titles, the header, and a row of units below it.
    void passHeader(const std::string& label) {
        std::optional<CsvRows> shortRow; // A title if a header follows; else data that lacks a cell.
        CsvRows ahead = rows_;
        for (CsvRow row; ahead.next(row); rows_ = ahead) {
            const Cells& cells = row.cells;
            const auto filled = cells.size() - static_cast<size_t>(std::ranges::count(cells, ""));
            const bool worded =
                std::ranges::none_of(cells, [](const std::string& cell) { return CellNumber(cell).isNumber(); });
            const bool full = filled >= 2 && filled + 1 >= width_;
            const bool hasHeader = header_.size() >= width_;
            if (isComment(row) && (!worded || cells.size() != width_)) {
                continue;
            }
            if (hasHeader && (!worded || cells.size() != width_ || std::ranges::any_of(cells, isMissing))) {
                break;
            }
            if (full && (worded || isNumberedHeader(cells, label))) {
                header_ = hasHeader && namesLabel(header_, label) && !namesLabel(cells, label) ? header_ : cells;
                shortRow.reset();
            } else if (cells.size() >= width_) {
                break;
            } else if (!worded && !shortRow && (full || CellNumber(cells.front()).isNumber())) {
                shortRow = rows_;
            }
        }
        rows_ = shortRow.value_or(rows_);
        if (header_.size() + 1 == width_) { // R leaves out the name of its index.
            header_.insert(header_.begin(), "");
        }
        width_ = header_.empty() ? width_ : header_.size();
    }

    [[nodiscard]] bool isComment(const CsvRow& row) const {
        return row.cells.front().starts_with("# ") ||
               (row.cells.front().starts_with('#') && row.cells.size() != width_);
    }

    /// Labels that are all but the same are more likely a slip, or a file cut short, than two classes.
    void checkClasses() const {
        std::map<std::string, std::string> byLetters;
        int64_t lastCount = 0;
        CsvRow last;
        eachRow([&](const CsvRow& row) {
            const std::string& name = row.cells[label_];
            const std::string letters =
                name.size() > 3 ? lowerCase(name.substr(0, name.find_last_not_of('.') + 1)) : name;
            if (byLetters.try_emplace(letters, name).first->second != name) {
                fail(message("csv_class", "%1: row %2 has the label '%4', which an earlier row spells a little "
                                          "otherwise. Spell them alike."),
                     row, label_);
            }
            last = row;
        });
        const std::string& name = last.cells[label_];
        eachRow([&](const CsvRow& row) { lastCount += row.cells[label_] == name ? 1 : 0; });
        const auto next = std::ranges::upper_bound(table_.classes, name);
        if (lastCount == 1 && !text_.ends_with('\n') && next != table_.classes.end() && next->starts_with(name)) {
            fail(message("csv_class", "%1: row %2 ends in the label '%4', as if the file was cut short. Fetch it "
                                      "again, or end it with a line break."),
                 last, label_);
        }
    }

    void chooseColumns(const std::string& label) {
        Cells names = header_;
        if (!names.empty() && names.front().starts_with('#')) {
            names.front() = std::string(trimmed(names.front().substr(1)));
        }
        if (width_ < 2) {
            throw Failure(message("csv_columns", "%1 is not a table with two columns or more. Separate its cells with "
                                                 "commas, semicolons or tabs.")
                              .arg(file_.path.string()));
        }
        std::optional<size_t> found;
        for (const std::string& name : label.empty() ? usualLabelNames : Cells{label}) {
            found = found ? found : findName(names, name);
        }
        for (size_t column = 0; column < width_ && !found; ++column) {
            found = label.empty() ? width_ - 1 : label == std::to_string(column) ? column : found;
        }
        if (!found) {
            throw noColumn(label, names);
        }
        label_ = *found;
        table_.labelColumn = names.empty() ? std::to_string(label_) : names[label_];
        for (size_t column = 0; column < width_; ++column) {
            // A first column without a name is the index that pandas and R write.
            const bool index = column == 0 && !names.empty() && (names[0].empty() || names[0] == "Unnamed: 0");
            if (column != label_ && !index) {
                inputs_.push_back(column);
                table_.columns.insert(table_.columns.end(), names.empty() ? 0 : 1, names.empty() ? "" : names[column]);
            }
        }
        if (like_ != nullptr && !names.empty() && !like_->columns.empty() && like_->columns != table_.columns) {
            inputs_.clear();
            for (const std::string& name : like_->columns) {
                const std::optional<size_t> column = findName(names, name);
                inputs_.push_back(column ? *column : throw noColumn(name, names));
            }
        }
    }

    [[nodiscard]] Failure noColumn(const std::string& name, const Cells& names) const {
        std::string known = names.empty() ? "0 to " + std::to_string(width_ - 1) : names.front();
        for (size_t column = 1; column < names.size() && known.size() < 200; ++column) {
            known += ", " + names[column];
        }
        return Failure(message("csv_label",
                               "%1 has no column %2. It has %3. Correct the data set's label, or name only "
                               "the training file as its root.")
                           .arg(file_.path.string())
                           .arg(name)
                           .arg(known));
    }

    template <typename Use>
    void eachRow(const Use& use) const {
        CsvRows rows = rows_;
        for (CsvRow row; rows.next(row);) {
            if (isComment(row)) {
                continue;
            }
            if (row.cells.size() > width_) {
                fail(message("csv_extra", "%1: row %2 has more cells than the table has columns. Put quotes around "
                                          "cells that hold the separator."),
                     row);
            }
            // Files that were joined repeat their header.
            if (row.cells != header_) {
                row.cells.resize(width_);
                use(row);
            }
        }
    }

    void survey(const CsvRow& row) {
        const auto note = [&](size_t column) {
            if (isMissing(row.cells[column])) {
                fail(message("csv_missing", "%1: row %2 has no value in column %3. Fill it in, or remove the row."),
                     row, column);
            }
            const CellNumber number(row.cells[column]);
            sawPoint_ = sawPoint_ || (number.withPoint && !number.withComma);
            sawComma_ = sawComma_ || (number.withComma && !number.withPoint);
            return number.isNumber();
        };
        std::ranges::for_each(inputs_, note);
        ++(note(label_) ? numberLabels_ : textLabels_);
        labelTexts_.insert(row.cells[label_]);
    }

    [[nodiscard]] double numberAt(const CsvRow& row, size_t column) const {
        const std::string& cell = row.cells[column];
        const CellNumber number(cell);
        const bool twoReadings = number.withPoint && number.withComma && *number.withPoint != *number.withComma;
        // With no other evidence, a point is a decimal point; but a comma could be either.
        if (twoReadings && sawPoint_ == sawComma_ && (sawComma_ || cell.find(',') != std::string::npos)) {
            fail(message("csv_ambiguous", "%1: row %2 has '%4' in column %3, which could be a fraction or thousands. "
                                          "Save numbers with a decimal point and no separator."),
                 row, column);
        }
        const std::optional<double> value =
            !number.withPoint || (twoReadings && sawComma_) ? number.withComma : number.withPoint;
        if (!value || std::abs(*value) > std::numeric_limits<float>::max()) {
            fail(message("csv_not_number", "%1: row %2 has '%4' in column %3, where a number is needed. Correct it, "
                                           "remove the column, or make it the data set's label."),
                 row, column);
        }
        return *value;
    }

    [[nodiscard]] double classOf(const CsvRow& row) const {
        const auto found = std::ranges::lower_bound(table_.classes, row.cells[label_]);
        if (found == table_.classes.end() || *found != row.cells[label_]) {
            fail(
                message("csv_class", "%1: row %2 has the label '%4', which no training row has. Correct or remove it."),
                row, label_);
        }
        return static_cast<double>(found - table_.classes.begin());
    }

    const Bytes& file_;
    std::string text_;
    CsvRows rows_;
    size_t width_;
    const CsvTable* like_;
    Cells header_;
    std::vector<size_t> inputs_;
    size_t label_ = 0;
    bool sawPoint_ = false;
    bool sawComma_ = false;
    int64_t numberLabels_ = 0;
    int64_t textLabels_ = 0;
    std::set<std::string> labelTexts_;
    CsvTable table_;
};

} // namespace

CsvTable readCsv(const Bytes& file, const std::string& label, const CsvTable* like) {
    if (file.view.size() > largestCsvBytes) {
        throw Failure(message("too_large", "%1 is over 2 GiB, and a table is held in memory. Save it as npy, which is "
                                           "mapped.")
                          .arg(file.path.string()));
    }
    return TableReader(file, label, like).read();
}

} // namespace paceline
