#pragma once

#include "ui/editor/form/field_place.h"
#include "ui/editor/form/inputs.h"

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace paceline {

/// A list or a mapping, with a line for each entry and an empty one to add to it.
class EntryList : public QWidget {
    Q_OBJECT

public:
    explicit EntryList(const FieldPlace& place);
    void refresh();

private:
    struct Line {
        QWidget* widget;
        TypedInput* key; ///< Null in a list.
        TypedInput* value;
        QPushButton* remove;
    };

    [[nodiscard]] bool isMapping() const { return place_.field.type != FieldType::Texts; }
    /// The entries, however the file spells them.
    [[nodiscard]] YamlNode entries() const;
    [[nodiscard]] KeyPath pathOf(size_t index) const;
    [[nodiscard]] QString textOf(const YamlNode& value) const;
    Line makeLine(size_t index);
    void setKey(size_t index, const QString& key);
    void setValue(size_t index, const QString& typed);
    void store(const YamlNode& entry, size_t index);
    void removeEmptied(size_t index);
    void remove(size_t index);

    const FieldPlace& place_;
    QVBoxLayout* layout_;
    QLabel* more_;
    std::vector<Line> lines_;
    bool valueWaits_ = false; ///< The empty line has a value, which was typed before its name.
};

} // namespace paceline
