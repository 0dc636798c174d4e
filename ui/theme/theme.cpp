#include "ui/theme/theme.h"

#include "core/support/files.h"
#include "ui/theme/tokens.h"

#include <QApplication>
#include <QDir>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QRegularExpression>
#include <QSvgRenderer>

namespace paceline {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(const Theme& theme, QByteArray svg) : theme_(theme), svg_(std::move(svg)) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        const char* token = mode == QIcon::Disabled ? "faint" : state == QIcon::On ? "accent" : "muted";
        QSvgRenderer(QByteArray(svg_).replace("#7d8696", theme_.colour(token).name().toUtf8())).render(painter, rect);
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }
    [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon(theme_, svg_); }

private:
    const Theme& theme_;
    QByteArray svg_;
};

} // namespace

void Theme::setDark(bool dark) {
    dark_ = dark;
    tokens_ = colourTokens(dark);
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
        QFont font = QApplication::font();
        font.setFamilies({"Inter", font.family()});
        font.setPixelSize(13);
        QApplication::setFont(font);
    }
    QPalette palette(colour("card"), colour("window"));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colour("text"));
        palette.setColor(QPalette::Disabled, role, colour("muted"));
    }
    palette.setColor(QPalette::Base, colour("card"));
    palette.setColor(QPalette::ToolTipBase, colour("card"));
    palette.setColor(QPalette::PlaceholderText, colour("muted"));
    palette.setColor(QPalette::Highlight, colour("accent"));
    palette.setColor(QPalette::HighlightedText, colour("onAccent"));
    QApplication::setPalette(palette);

    QString sheet = QString::fromUtf8(readFile(":/theme/window.qss"));
    for (const QFileInfo& page : QDir(":/theme/pages").entryInfoList(QDir::Files, QDir::Name)) {
        sheet += QString::fromUtf8(readFile(page.filePath()));
    }
    for (const QString& name : tokens_.keys()) {
        sheet.replace(QRegularExpression("@" + name + "\\b"), tokens_[name]);
    }
    qApp->setStyleSheet(sheet);
    Q_EMIT changed();
}

QIcon Theme::icon(const QString& name) const {
    return QIcon(new TintedIcon(*this, readFile(":/icons/" + name + ".svg")));
}

QFont fixedFont() {
    QFont font({"DejaVu Sans Mono", "monospace"});
    font.setStyleHint(QFont::Monospace);
    font.setPixelSize(12);
    return font;
}

QFont smallFont() {
    QFont font = QApplication::font();
    font.setPixelSize(11);
    return font;
}

} // namespace paceline
