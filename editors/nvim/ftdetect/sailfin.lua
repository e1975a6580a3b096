vim.filetype.add({ extension = { sfn = 'sailfin' } })
