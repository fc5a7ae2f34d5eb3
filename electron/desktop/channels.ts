/** The only two IPC channels. `Bridge` in the API types what crosses them. */
export const REQUEST_CHANNEL = 'berth:request'
export const NOTICE_CHANNEL = 'berth:notice'
