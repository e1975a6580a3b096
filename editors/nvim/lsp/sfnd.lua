---@type vim.lsp.Config
return {
  cmd = function(dispatchers)
    local program = vim.fn.exepath('sfnd')
    if program == '' then
      error('sfnd is not on PATH. Run `go install ./cmd/sfnd` in its repository, and put Go\'s bin folder on PATH.', 0)
    end
    return vim.lsp.rpc.start({ program, 'lsp' }, dispatchers)
  end,
  filetypes = { 'sailfin' },
  root_markers = { 'workspace.toml', 'capsule.toml', '.git' },
  commands = {
    ['sfnd.showIR'] = function(command)
      local params = command.arguments[1]
      require('sfnd.ir').open(vim.uri_to_bufnr(params.textDocument.uri), params.format, params.position)
    end,
  },
  on_attach = function(_, buffer)
    require('sfnd.lens').attach(buffer)
  end,
}
