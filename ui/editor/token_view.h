#pragma once

#include "core/contract/fine_tune.h"
#include "ui/theme/theme.h"

#include <QTextCharFormat>
#include <QWidget>

class QLabel;
class QPlainTextEdit;

namespace paceline {

/// Shows records as the model sees them, with a legend. Trained tokens are underlined and highlighted, and those that
/// are cut off are struck out. The records' texts are never read as markup.
class TokenView : public QWidget {
    Q_OBJECT

public:
    explicit TokenView(const Theme& theme);

    void display(const std::vector<PreviewRecord>& records);

private:
    [[nodiscard]] QTextCharFormat formatOf(const PreviewSpan& span) const;
    [[nodiscard]] static QString captionOf(const PreviewRecord& record);
    void fillText();
    void fillLegend();

    const Theme& theme_;
    std::vector<PreviewRecord> records_;
    QPlainTextEdit* text_;
    QLabel* legend_;
};

} // namespace paceline
