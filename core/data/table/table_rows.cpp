#include "core/data/table/table_rows.h"

#include "core/base/text.h"
#include "core/data/table/cell_text.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

namespace paceline {
namespace {

bool beginsWithTotal(const CsvRow& row) {
    static const std::set<std::string> words = {"total", "totals", "total:", "grand total", "sum", "average", "mean"};
    return words.contains(lowerCase(row.cells.front()));
}

} // namespace

TableRows::TableRows(const CsvFile& file, size_t labelColumn) : file_(file), labelColumn_(labelColumn) {
    labelsAreNumbers_ = areMostLabelsNumbers();
    int64_t totalRows = 0;
    file.forEachRow([&](const CsvRow& row) {
        if (!isSample(row)) {
            skippedLines_.push_back(row.line);
            return;
        }
        sampleLines_.push_back(row.line);
        lastSample_ = row;
        if (beginsWithTotal(row)) {
            ++totalRows;
        }
    });
    // If other rows begin with such a word too, or the word is a label, it is an ordinary value.
    if (totalRows == 1 && labelColumn > 0 && beginsWithTotal(lastSample_)) {
        file.fail(message("csv_total", "%1: row %2 begins with '%4', so it seems to sum up the others. Remove it."),
                  lastSample_);
    }
}

bool TableRows::areMostLabelsNumbers() const {
    int64_t numbers = 0;
    int64_t words = 0;
    file_.forEachRow([&](const CsvRow& row) {
        const std::string& label = row.cells[labelColumn_];
        if (CellNumber(label).isNumber()) {
            ++numbers;
        } else if (!isMissingCell(label)) {
            ++words;
        }
    });
    return words <= numbers;
}

bool TableRows::isSample(const CsvRow& row) const {
    const std::string& label = row.cells[labelColumn_];
    const bool lacksLabel = labelsAreNumbers_ ? isMissingNumber(label) : isMissingCell(label);
    const auto filledCells = std::ssize(row.cells) - std::ranges::count(row.cells, "");
    return !lacksLabel && filledCells >= 2;
}

void TableRows::forEachSample(const std::function<void(const CsvRow&, size_t)>& visit) const {
    size_t sample = 0;
    file_.forEachRow([&](const CsvRow& row) {
        if (sample < sampleLines_.size() && row.line == sampleLines_[sample]) {
            visit(row, sample);
            ++sample;
        }
    });
}

void TableRows::requireUtf8(std::vector<size_t> inputColumns) const {
    if (file_.isAllUtf8()) {
        return;
    }
    std::vector<size_t> columns = std::move(inputColumns);
    columns.push_back(labelColumn_);
    for (const size_t column : columns) {
        file_.requireUtf8Name(column);
    }
    forEachSample([&](const CsvRow& row, size_t /*sample*/) {
        for (const size_t column : columns) {
            if (!isUtf8(row.cells[column])) {
                file_.fail(message("not_utf8", "%1: row %2 has '%4' in column %3, which is not valid UTF-8. Save the "
                                               "file as UTF-8."),
                           row, column);
            }
        }
    });
}

std::vector<std::string> TableRows::findClasses(int64_t readerVersion) const {
    if (labelsAreNumbers_ || sampleLines_.empty()) {
        return {};
    }
    const std::string& lastLabel = lastSample_.cells[labelColumn_];
    int64_t lastLabelCount = 0;
    std::map<std::string, std::string> firstSpellings;
    forEachSample([&](const CsvRow& row, size_t /*sample*/) {
        const std::string& label = row.cells[labelColumn_];
        const std::string key = readerVersion > 1 ? spellingKey(label) : label;
        const std::string& firstSpelling = firstSpellings.try_emplace(key, label).first->second;
        if (firstSpelling != label) {
            file_.fail(message("csv_class", "%1: row %2 has the label '%4', which an earlier row spells slightly "
                                            "differently. Spell them alike."),
                       row, labelColumn_);
        }
        if (label == lastLabel) {
            ++lastLabelCount;
        }
    });
    std::vector<std::string> classes;
    classes.reserve(firstSpellings.size());
    for (const auto& [key, label] : firstSpellings) {
        classes.push_back(label);
    }
    std::ranges::sort(classes);

    const auto nextClass = std::ranges::upper_bound(classes, lastLabel);
    const bool isStartOfAnotherClass = nextClass != classes.end() && nextClass->starts_with(lastLabel);
    if (lastLabelCount == 1 && !file_.endsInLineBreak() && isStartOfAnotherClass) {
        file_.fail(message("csv_class", "%1: row %2 ends in the label '%4', as if the file was cut short. Fetch it "
                                        "again, or end it with a line break."),
                   lastSample_, labelColumn_);
    }
    return classes;
}

} // namespace paceline
