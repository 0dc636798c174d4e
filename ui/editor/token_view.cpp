#include "ui/editor/token_view.h"

#include "core/support/number_text.h"
#include "ui/figures/media_content.h"
#include "ui/widgets/parts.h"

#include <QPlainTextEdit>
#include <QScrollBar>

namespace paceline {

TokenView::TokenView(const Theme& theme) : theme_(theme), text_(new QPlainTextEdit), legend_(makeLabel({}, "muted")) {
    text_->setObjectName("recordTokens");
    text_->setAccessibleName(tr("The first records, as the model sees them"));
    text_->setReadOnly(true);
    text_->setUndoRedoEnabled(false);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    text_->setTabChangesFocus(true);
    text_->setFont(fixedFont());
    legend_->setTextFormat(Qt::RichText);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(text_, 1);
    layout->addWidget(legend_);
    connect(&theme, &Theme::changed, this, [this] {
        fillText();
        fillLegend();
    });
}

void TokenView::display(const std::vector<PreviewRecord>& records) {
    records_ = records;
    fillText();
    fillLegend();
}

QTextCharFormat TokenView::formatOf(const PreviewSpan& span) const {
    QTextCharFormat format;
    format.setForeground(theme_.colour(span.isCutOff ? "muted" : "text"));
    if (span.isCutOff) {
        format.setFontStrikeOut(true);
    } else if (span.isTrained) {
        format.setFontUnderline(true);
        format.setBackground(theme_.colour("goodSoft"));
        format.setForeground(theme_.colour("good"));
    }
    return format;
}

QString TokenView::captionOf(const PreviewRecord& record) {
    if (!record.label.isEmpty()) {
        return tr("%1 · %2 tokens · label: %3").arg(record.place, countText(record.tokens), record.label);
    }
    return tr("%1 · %2 tokens, %3 trained")
        .arg(record.place, countText(record.tokens), countText(record.trainedTokens));
}

void TokenView::fillText() {
    constexpr qsizetype maxCharacters = 200'000; // No further record is added beyond this.
    QTextCharFormat captionFormat;
    captionFormat.setFont(smallFont());
    captionFormat.setForeground(theme_.colour("muted"));
    const int scrollPosition = text_->verticalScrollBar()->value();
    text_->clear();
    QTextCursor cursor(text_->document());
    cursor.beginEditBlock();
    for (const PreviewRecord& record : records_) {
        if (cursor.position() > maxCharacters) {
            break;
        }
        const QString gap = cursor.atStart() ? "" : "\n\n";
        cursor.insertText(gap + withVisibleControls(captionOf(record)).simplified() + "\n", captionFormat);
        for (const PreviewSpan& span : record.spans) {
            // A line break is a token too, so it gets a sign that can be marked.
            QString shown = withVisibleControls(span.text).replace('\n', "↵\n");
            if (&span == &record.spans.back() && shown.endsWith('\n')) {
                shown.chop(1);
            }
            cursor.insertText(shown, formatOf(span));
        }
    }
    cursor.endEditBlock();
    text_->verticalScrollBar()->setValue(scrollPosition);
}

void TokenView::fillLegend() {
    const auto entry = [this](const QString& text, const PreviewSpan& span) {
        const QTextCharFormat format = formatOf(span);
        QString style = "color:" + format.foreground().color().name();
        if (format.fontUnderline()) {
            style += ";text-decoration:underline;background:" + format.background().color().name();
        } else if (format.fontStrikeOut()) {
            style += ";text-decoration:line-through";
        }
        return QString("<span style='%1'>%2</span>").arg(style, text.toHtmlEscaped());
    };
    const bool isLabelled = !records_.empty() && !records_.front().label.isEmpty();
    QStringList entries = {entry(isLabelled ? tr("read by the model") : tr("read, but not trained on"), {}),
                           entry(tr("cut off"), {.isCutOff = true})};
    if (!isLabelled) {
        entries.prepend(entry(tr("trained: the loss counts these tokens"), {.isTrained = true}));
    }
    legend_->setText(entries.join(" &nbsp;·&nbsp; "));
}

} // namespace paceline
