#pragma once

#include "core/runfile/editing/layer_edit.h"
#include "ui/editor/form/field_row.h"
#include "ui/editor/form/inputs.h"

class QVBoxLayout;

namespace paceline {

/// The type, name and options of one layer.
class LayerInspector : public QWidget {
    Q_OBJECT

public:
    LayerInspector(RunDocument& document, const Theme& theme);
    /// Hides itself for a layer that isn't there.
    void display(int layer);
    /// Takes in what has been typed, before another layer is shown.
    void flush();

private:
    void makeRows(const LayerEntry& entry);

    RunDocument& document_;
    const Theme& theme_;
    size_t layer_ = 0;
    QString rowsFor_;
    QLabel* title_;
    ChoiceInput* type_;
    TypedInput* name_;
    QLabel* problem_;
    QVBoxLayout* options_;
    QList<FieldRow*> rows_;
};

} // namespace paceline
