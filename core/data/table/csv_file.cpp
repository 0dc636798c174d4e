#include "core/data/table/csv_file.h"

#include "core/base/text.h"

#include <algorithm>
#include <utility>

namespace paceline {
namespace {

std::string readTableText(const Bytes& file) {
    if (file.view.size() > maxCsvBytes) {
        throw Failure(message("too_large", "%1 is over 2 GiB, and a table is held in memory. Save it as npy, which is "
                                           "mapped.")
                          .arg(file.path.string()));
    }
    std::string text = plainText(file.view);
    // In UTF-16, each ASCII character has a zero byte, so any table's start has some.
    constexpr size_t examinedBytes = 64;
    if (std::string_view(text).substr(0, examinedBytes).find('\0') != std::string_view::npos) {
        throw Failure(message("not_utf8",
                              "%1 contains null bytes, so it may be UTF-16 without a byte-order mark. Save it as "
                              "UTF-8.")
                          .arg(file.path.string()));
    }
    return text;
}

CsvLayout detectTableLayout(const std::string& text, const std::string& path, const TableSpec& spec,
                            const CsvFile* trainingFile) {
    const CsvRows rows(text, path, /*visibleOnly=*/spec.readerVersion > 1);
    return CsvLayout::detect(rows, path, spec, trainingFile != nullptr ? &trainingFile->layout() : nullptr);
}

/// The start of a name or a cell, fit to be quoted in a message.
std::string cellExcerpt(std::string_view text, size_t maxBytes = 60) {
    return replaceInvalidUtf8(text.substr(0, maxBytes));
}

} // namespace

CsvFile::CsvFile(const Bytes& file, const TableSpec& spec, const CsvFile* trainingFile)
    : path_(file.path.string()), text_(readTableText(file)),
      layout_(detectTableLayout(text_, path_, spec, trainingFile)), names_(layout_.header) {
    if (layout_.width < 2) {
        throw Failure(message("csv_columns", "%1 is not a table with two columns or more. Separate its cells with "
                                             "commas, semicolons or tabs.")
                          .arg(path_));
    }
    names_.resize(layout_.width);
    // numpy.savetxt writes the header as a comment.
    if (names_.front().starts_with('#')) {
        names_.front() = std::string(trimmed(std::string_view(names_.front()).substr(1)));
    }
    for (size_t column = 0; column < names_.size(); ++column) {
        names_[column] = replaceInvalidUtf8(names_[column]);
        if (names_[column].empty()) {
            // In a header of numbers, the bare number could be another column's name. pandas uses this prefix too.
            names_[column] = (hasHeader() ? "Unnamed: " : "") + std::to_string(column);
        }
    }
}

bool CsvFile::isAllUtf8() const {
    return isUtf8(text_);
}

std::vector<size_t> CsvFile::findColumns(const std::string& name) const {
    std::vector<size_t> named = findColumnsByName(names_, name);
    if (!named.empty()) {
        return named;
    }
    for (size_t column = 0; column < names_.size(); ++column) {
        if (name == std::to_string(column)) {
            return {column};
        }
    }
    return {};
}

std::vector<size_t> CsvFile::requireColumns(const std::string& name, const std::string& setting) const {
    std::vector<size_t> columns = findColumns(name);
    if (columns.empty()) {
        failIfEncodingHides(name);
        throw Failure(message("csv_label", "%1 has no column %2. It has %3. Correct workload.dataset.%4.")
                          .arg(path_)
                          .arg(name)
                          .arg(shortList(names_))
                          .arg(setting));
    }
    return columns;
}

void CsvFile::requireUtf8Name(size_t column) const {
    if (hasHeader() && !isUtf8(layout_.header[column])) {
        throw Failure(message("not_utf8",
                              "%1: row %2 has the column name '%3', which is not valid UTF-8. Save the file "
                              "as UTF-8.")
                          .arg(path_)
                          .arg(layout_.headerLine)
                          .arg(cellExcerpt(names_[column])));
    }
}

void CsvFile::failIfEncodingHides(const std::string& name) const {
    const bool isAscii = std::ranges::all_of(name, [](char byte) { return static_cast<uint8_t>(byte) < 0x80; });
    if (isAscii) {
        return;
    }
    for (size_t column = 0; column < names_.size(); ++column) {
        requireUtf8Name(column);
    }
}

void CsvFile::forEachRow(const std::function<void(const CsvRow&)>& visit) const {
    CsvRows rows = layout_.rows;
    CsvRow row;
    while (rows.next(row)) {
        // Files that were concatenated repeat their header.
        const bool isRepeatedHeader = row.cells == layout_.header && !layout_.headerCouldBeSample;
        if (layout_.isComment(row) || isRepeatedHeader) {
            continue;
        }
        if (row.cells.size() > layout_.width) {
            fail(message("csv_extra", "%1: row %2 has more cells than the table has columns. Put quotes around "
                                      "cells that hold the separator."),
                 row);
        }
        if (row.writtenCells < layout_.width) {
            fail(message("csv_missing", "%1: row %2 ends before column %3. Give it an empty cell for each missing "
                                        "value, remove it, or fetch the file again if it was cut short."),
                 row, row.writtenCells);
        }
        row.cells.resize(layout_.width);
        visit(row);
    }
}

void CsvFile::fail(Message reason, const CsvRow& row, size_t column) const {
    const std::string cell = column < row.cells.size() ? cellExcerpt(row.cells[column]) : "";
    throw Failure(std::move(reason).arg(path_).arg(row.line).arg(cellExcerpt(names_[column])).arg(cell));
}

std::string shortList(const std::vector<std::string>& items) {
    constexpr size_t maxBytes = 240;
    std::string list;
    for (const std::string& item : items) {
        if (list.size() > maxBytes) {
            return list + ", \u2026";
        }
        if (!list.empty()) {
            list += ", ";
        }
        list += cellExcerpt(item, maxBytes);
    }
    return list;
}

} // namespace paceline
