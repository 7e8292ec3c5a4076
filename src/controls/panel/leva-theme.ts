/** Props shared by every `LevaPanel`. The CSS variables are defined in `panel.css`. */
export const levaPanelProps = {
  titleBar: false,
  fill: true,
  flat: true,
  hideCopyButton: true,
  theme: {
    colors: {
      elevation1: 'transparent',
      elevation2: 'transparent',
      elevation3: 'var(--raised)',
      accent1: 'var(--text-muted)',
      accent2: 'var(--accent)',
      accent3: 'var(--text)',
      highlight1: 'var(--line)',
      highlight2: 'var(--text)',
      highlight3: 'var(--on-accent)',
      // Leva's folder title cannot be focused or controlled, so the section header plugin replaces it.
      folderWidgetColor: 'transparent',
      folderTextColor: 'transparent',
    },
    fonts: { mono: 'var(--sans)', sans: 'var(--sans)' },
    fontSizes: { root: '12px' },
    radii: { xs: 'var(--small-radius)', sm: '5px' },
    sizes: { controlWidth: '172px', rowHeight: 'var(--row-height)', folderTitleHeight: '0px' },
    space: { sm: 'var(--padding)', md: 'var(--indent)', rowGap: 'var(--row-gap)', colGap: '4px' },
    borderWidths: { folder: '0px' },
  },
};
