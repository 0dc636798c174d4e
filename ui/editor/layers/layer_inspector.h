#pragma once

#include "core/runfile/editing/layer_edit.h"
#include "ui/editor/form/field_row.h"
#include "ui/editor/form/inputs.h"

class QVBoxLayout;

namespace paceline {

/// A small form for the type, the options and the name of one layer of a built-in model.
class LayerInspector : public QWidget {
    Q_OBJECT

public:
    LayerInspector(RunDocument& document, const Theme& theme);
    /// Shows the layer with this index in `workload.model.layers`. If there is none, the inspector hides itself.
    void display(int layer);
    /// Commits what has been typed. Call it before an edit that may give the layer another index.
    void commitPendingText();

private:
    void discardOptionRows();
    void makeOptionRows(const LayerEntry& entry);
    /// The grey text of an empty input whose option has no default.
    [[nodiscard]] static QString placeholderWithoutDefault(const Field& field);
    /// Shows the layer's first problem, unless an option's row shows it already.
    void showLayerProblem();

    RunDocument& document_;
    const Theme& theme_;
    size_t layer_ = 0;
    QString rowsSignature_; ///< The option rows are made anew whenever this changes.
    QLabel* title_;
    ChoiceInput* typeInput_;
    TypedInput* nameInput_;
    QLabel* problemNote_;
    QVBoxLayout* optionsLayout_;
    QList<FieldRow*> optionRows_;
};

} // namespace paceline
