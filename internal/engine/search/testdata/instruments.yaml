# An invented stock list. Its queries are model-written and model-labelled.
name: instruments
catalogs:
  instruments:
    description: 当店で扱う楽器と用品。
    file: instruments.csv
    id: id
    name: name
    search: [maker, category]
    show: [maker, category, keys]
    aliases: instruments.aliases.csv
    numbers:
      keys:
        units: [鍵, 鍵盤, keys]
        classes:
          - {words: [フルサイズ], min: 88}
          - {words: [ミニ鍵盤], max: 44}
