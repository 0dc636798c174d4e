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

TableRows::TableRows(const CsvFile& file, size_t label) : file_(file), label_(label) {
    int64_t numbers = 0;
    int64_t words = 0;
    int64_t totals = 0;
    file.eachRow([&](const CsvRow& row) {
        const std::string& cell = row.cells[label];
        numbers += CellNumber(cell).isNumber() ? 1 : 0;
        words += CellNumber(cell).isNumber() || isMissingCell(cell) ? 0 : 1;
    });
    labelsAreNumbers_ = words <= numbers;
    file.eachRow([&](const CsvRow& row) {
        (isSample(row) ? lines_ : skippedLines_).push_back(row.line);
        if (isSample(row)) {
            totals += beginsWithTotal(row) ? 1 : 0;
            last_ = row;
        }
    });
    if (totals == 1 && label > 0 && beginsWithTotal(last_)) {
        file.fail(message("csv_total", "%1: row %2 begins with '%4', so it seems to sum up the others. Remove it."),
                  last_);
    }
}

bool TableRows::isSample(const CsvRow& row) const {
    const std::string& label = row.cells[label_];
    return !(labelsAreNumbers_ ? isMissingNumber(label) : isMissingCell(label)) &&
           std::ranges::count(row.cells, "") + 1 < std::ssize(row.cells);
}

void TableRows::eachSample(const std::function<void(const CsvRow&, size_t)>& use) const {
    size_t sample = 0;
    file_.eachRow([&](const CsvRow& row) {
        if (sample < lines_.size() && row.line == lines_[sample]) {
            use(row, sample++);
        }
    });
}

/// Labels that are all but the same are more likely a slip, or a file cut short, than two classes.
std::vector<std::string> TableRows::classes(int64_t readerVersion) const {
    if (labelsAreNumbers_ || lines_.empty()) {
        return {};
    }
    const std::string& lastName = last_.cells[label_];
    std::map<std::string, std::string> byLetters;
    int64_t lastCount = 0;
    eachSample([&](const CsvRow& row, size_t /*sample*/) {
        const std::string& name = row.cells[label_];
        const std::string letters = readerVersion > 1 ? spellingKey(name) : name;
        if (byLetters.try_emplace(letters, name).first->second != name) {
            file_.fail(message("csv_class", "%1: row %2 has the label '%4', which an earlier row spells a little "
                                            "otherwise. Spell them alike."),
                       row, label_);
        }
        lastCount += name == lastName ? 1 : 0;
    });
    std::vector<std::string> classes;
    std::ranges::transform(byLetters, std::back_inserter(classes), [](const auto& entry) { return entry.second; });
    std::ranges::sort(classes);
    const auto next = std::ranges::upper_bound(classes, lastName);
    if (lastCount == 1 && !file_.endsInLineBreak() && next != classes.end() && next->starts_with(lastName)) {
        file_.fail(message("csv_class", "%1: row %2 ends in the label '%4', as if the file was cut short. Fetch it "
                                        "again, or end it with a line break."),
                   last_, label_);
    }
    return classes;
}

} // namespace paceline
