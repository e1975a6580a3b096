for group, link in pairs({
  SfndLive = 'DiagnosticSignOk',
  SfndBorrowed = 'DiagnosticUnderlineInfo',
  SfndBorrowedLabel = 'DiagnosticVirtualTextInfo',
  SfndMoved = 'DiagnosticUnderlineWarn',
  SfndMovedLabel = 'DiagnosticVirtualTextWarn',
  SfndDropped = 'DiagnosticUnderlineError',
  SfndDroppedLabel = 'DiagnosticVirtualTextError',
  SfndLinkedLine = 'Visual',
}) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

local ir_arguments = { 'llvm', 'native', 'function', 'module' }

vim.api.nvim_create_user_command('SfndIR', function(command)
  for _, argument in ipairs(command.fargs) do
    if not vim.list_contains(ir_arguments, argument) then
      return vim.notify('usage: :SfndIR [llvm|native] [function|module]', vim.log.levels.ERROR)
    end
  end
  local source = vim.api.nvim_get_current_buf()
  local server = require('sfnd.server')
  if not server.client(source) then
    return vim.notify('sfnd is not attached to this buffer', vim.log.levels.ERROR)
  end
  local format = vim.list_contains(command.fargs, 'native') and 'native' or 'llvm'
  local position = not vim.list_contains(command.fargs, 'module') and server.cursor(source) or nil
  require('sfnd.ir').open(source, format, position)
end, {
  desc = 'Show the IR beside the source',
  nargs = '*',
  complete = function(prefix)
    return vim.tbl_filter(function(argument) return vim.startswith(argument, prefix) end, ir_arguments)
  end,
})

vim.api.nvim_create_user_command('SfndLens', function()
  require('sfnd.lens').toggle()
end, { desc = 'Toggle the ownership lens' })

vim.lsp.enable('sfnd')
