#include "core/data/table/csv_file.h"

#include "core/base/text.h"

#include <algorithm>
#include <utility>

namespace paceline {
namespace {

std::string tableText(const Bytes& file) {
    if (file.view.size() > largestCsvBytes) {
        throw Failure(message("too_large", "%1 is over 2 GiB, and a table is held in memory. Save it as npy, which is "
                                           "mapped.")
                          .arg(file.path.string()));
    }
    return plainText(file.view);
}

} // namespace

CsvFile::CsvFile(const Bytes& file, const TableSpec& spec, const CsvFile* like)
    : path_(file.path.string()), text_(tableText(file)),
      layout_(CsvLayout::of({text_, path_, spec.readerVersion > 1}, path_, spec,
                            like != nullptr ? &like->layout_ : nullptr)),
      names_(layout_.header) {
    if (layout_.width < 2) {
        throw Failure(message("csv_columns", "%1 is not a table with two columns or more. Separate its cells with "
                                             "commas, semicolons or tabs.")
                          .arg(path_));
    }
    names_.resize(layout_.width);
    if (names_.front().starts_with('#')) {
        names_.front() = std::string(trimmed(std::string_view(names_.front()).substr(1)));
    }
    for (size_t column = 0; column < names_.size(); ++column) {
        if (names_[column].empty()) {
            // Beside a header of numbers, its own number would be another column's name. pandas calls it so too.
            names_[column] = (hasHeader() ? "Unnamed: " : "") + std::to_string(column);
        }
    }
}

std::vector<size_t> CsvFile::find(const std::string& name) const {
    std::vector<size_t> places = placesOfName(names_, name);
    for (size_t column = 0; column < names_.size() && places.empty(); ++column) {
        if (name == std::to_string(column)) {
            places.push_back(column);
        }
    }
    return places;
}

std::vector<size_t> CsvFile::require(const std::string& name, const std::string& setting) const {
    std::vector<size_t> places = find(name);
    if (places.empty()) {
        throw Failure(message("csv_label", "%1 has no column %2. It has %3. Correct workload.dataset.%4.")
                          .arg(path_)
                          .arg(name)
                          .arg(shortList(names_))
                          .arg(setting));
    }
    return places;
}

void CsvFile::eachRow(const std::function<void(const CsvRow&)>& use) const {
    CsvRows rows = layout_.rows;
    for (CsvRow row; rows.next(row);) {
        // Files that were joined repeat their header.
        if (layout_.isComment(row) || (row.cells == layout_.header && !layout_.headerCouldBeSample)) {
            continue;
        }
        if (row.cells.size() > layout_.width) {
            fail(message("csv_extra", "%1: row %2 has more cells than the table has columns. Put quotes around "
                                      "cells that hold the separator."),
                 row);
        }
        if (row.written < layout_.width) {
            fail(message("csv_missing", "%1: row %2 ends before column %3. Give it an empty cell for each missing "
                                        "value, remove it, or fetch the file again if it was cut short."),
                 row, row.written);
        }
        row.cells.resize(layout_.width);
        use(row);
    }
}

void CsvFile::fail(Message reason, const CsvRow& row, size_t column) const {
    throw Failure(std::move(reason)
                      .arg(path_)
                      .arg(row.line)
                      .arg(names_[column].substr(0, 60))
                      .arg(column < row.cells.size() ? row.cells[column].substr(0, 60) : ""));
}

std::string shortList(const std::vector<std::string>& items) {
    constexpr size_t longest = 240;
    std::string list;
    for (const std::string& item : items) {
        if (list.size() > longest) {
            return list + ", \u2026";
        }
        list.append(list.empty() ? "" : ", ").append(item.substr(0, longest));
    }
    return list;
}

} // namespace paceline
