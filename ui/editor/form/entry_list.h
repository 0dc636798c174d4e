#pragma once

#include "ui/editor/form/bound_field.h"
#include "ui/editor/form/inputs.h"

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace paceline {

/// Edits a setting that is a list or a mapping, such as a script's arguments or a host's environment variables. It has
/// a line for each entry, and a blank line at the end. Typing into the blank line adds an entry.
class EntryList : public QWidget {
    Q_OBJECT

public:
    /// `setting` must outlive the list.
    explicit EntryList(const BoundField& setting);
    void refresh();

private:
    /// The widgets of one entry.
    struct Line {
        QWidget* widget = nullptr;
        TypedInput* keyInput = nullptr; ///< It is null in a list.
        TypedInput* valueInput = nullptr;
        QPushButton* removeButton = nullptr;
    };

    [[nodiscard]] bool isMapping() const { return setting_.field.type != FieldType::Texts; }
    /// The setting as a YAML list or mapping, even if the file lacks it or spells a list as a single text.
    [[nodiscard]] YamlNode entries() const;
    /// Whether the file spells the setting as a YAML list or mapping. An entry is then edited by itself, so that the
    /// others keep their comments. Otherwise the whole setting is written anew.
    [[nodiscard]] bool isCollectionInFile() const;
    [[nodiscard]] KeyPath entryPath(size_t index) const;
    [[nodiscard]] QString entryValueText(const YamlNode& entry) const;

    Line makeLine(size_t index);
    void setLineCount(size_t count);

    /// These two handle what was typed into a line. An index past the last entry means the blank line.
    void commitKey(size_t index, const QString& typed);
    void commitValue(size_t index, const QString& typed);
    /// A mapping's entry is written under its own key, and a list's entry at `index`.
    void writeEntry(const YamlNode& entry, size_t index);
    void removeEmptiedEntry(size_t index);
    void removeEntry(size_t index);

    const BoundField& setting_;
    QVBoxLayout* layout_;
    QLabel* overflowNote_;
    std::vector<Line> lines_;
    bool blankLineHasValue_ = false; ///< A value was typed before its key, so it can't be written to the file yet.
};

} // namespace paceline
