-- Requests to the sfnd that serves a buffer.
local M = {}

function M.client(buffer)
  return vim.lsp.get_clients({ name = 'sfnd', bufnr = buffer })[1]
end

--- The cursor of the current window, which shows `buffer`, as a protocol position.
function M.cursor(buffer)
  return vim.lsp.util.make_position_params(0, M.client(buffer).offset_encoding).position
end

--- A protocol position as a row and a byte column, clamped to the buffer.
function M.row_and_column(buffer, position)
  local row = math.min(position.line, vim.api.nvim_buf_line_count(buffer) - 1)
  local line = vim.api.nvim_buf_get_lines(buffer, row, row + 1, true)[1]
  return row, vim.str_byteindex(line, M.client(buffer).offset_encoding, position.character, false)
end

--- Returns a function that sends `method` with the given parameters. Only the answer to the
--- latest call reaches `show`, and only while the buffer is as it was.
function M.latest_request(buffer, method, show)
  local latest = 0
  return function(params)
    local client = M.client(buffer)
    if not client then
      return
    end
    latest = latest + 1
    local this, tick = latest, vim.b[buffer].changedtick
    params.textDocument = vim.lsp.util.make_text_document_params(buffer)
    client:request(method, params, function(err, result)
      if this == latest and not err and M.client(buffer) and vim.b[buffer].changedtick == tick then
        show(result)
      end
    end, buffer)
  end
end

return M
