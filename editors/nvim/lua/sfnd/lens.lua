-- The ownership lens: where the binding under the cursor is live, borrowed, moved and dropped.
local server = require('sfnd.server')

local M = {}

local namespace = vim.api.nvim_create_namespace('sfnd.lens')
local groups = { borrowed = 'SfndBorrowed', moved = 'SfndMoved', dropped = 'SfndDropped' }

local function enabled()
  return vim.g.sfnd_lens ~= false
end

local function paint(buffer, lifetime)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, event in ipairs(lifetime and lifetime.events or {}) do
    local row, column = server.row_and_column(buffer, event.range.start)
    local end_row, end_column = server.row_and_column(buffer, event.range['end'])
    local mark = { end_row = end_row, end_col = end_column }
    local group = groups[event.kind]
    if group then
      mark.hl_group = group
      mark.virt_text = { { event.kind, group .. 'Label' } }
    else
      -- Unlike a sign, this does not shift the text each time the cursor meets a binding.
      mark.number_hl_group = 'SfndLive'
    end
    vim.api.nvim_buf_set_extmark(buffer, namespace, row, column, mark)
  end
end

function M.attach(buffer)
  local request = server.latest_request(buffer, 'sfnd/lifetime', function(lifetime)
    paint(buffer, enabled() and lifetime)
  end)
  vim.api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI', 'DiagnosticChanged' }, {
    group = vim.api.nvim_create_augroup('sfnd.lens.' .. buffer, {}),
    buffer = buffer,
    callback = function()
      if enabled() and vim.api.nvim_get_current_buf() == buffer and server.client(buffer) then
        request({ position = server.cursor(buffer) })
      end
    end,
  })
end

function M.toggle()
  vim.g.sfnd_lens = not enabled()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    paint(buffer, nil)
  end
  vim.api.nvim_exec_autocmds('CursorMoved', { buffer = 0, modeline = false })
end

return M
